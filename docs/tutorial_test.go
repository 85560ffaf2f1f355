package docs

import (
	"go/format"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/purlin/purlin/internal/dev/testenv"
)

// tutorialStep matches what the reader does: add a block above a line of main.go, change some text there, or run commands.
var tutorialStep = regexp.MustCompile("(?s)<!-- above: ([^\n]*) -->\n```go\n(.*?)```|" +
	"<!-- change: (\\S+) to: (\\S+) -->|```console\n(.*?)```")

// download matches what the go command prints when it first needs a module, which the tutorial leaves out.
var download = regexp.MustCompile(`(?m)^go: downloading .*\n`)

// reader follows the tutorial.
type reader struct {
	*testing.T
	// dir is the working folder, and module stands for the tutorial's ../infra.
	dir, module string
}

func TestTheTutorialDoesWhatItSays(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil || testing.Short() {
		t.Skip("it runs the go command in a shell")
	}
	testenv.Slow(t)
	t.Parallel()
	r := &reader{T: t, dir: testenv.Root(), module: filepath.Join(t.TempDir(), "infra")}
	page := pages()["tutorial.md"]
	testenv.Equal(t, strings.Count(page, "<!-- above: "), len(goBlocks(page)))
	for _, step := range tutorialStep.FindAllStringSubmatch(page, -1) {
		switch line, code, before, after, session := step[1], step[2], step[3], step[4], step[5]; {
		case line != "":
			r.edit(line, code+line)
		case before != "":
			r.edit(before, after)
		default:
			for _, exchange := range strings.Split("\n"+session, "\n$ ")[1:] {
				command, output, _ := strings.Cut(exchange, "\n")
				r.run(command, output)
			}
		}
	}
	testenv.Contains(t, testenv.ReadFiles(r.module)["dist/yaml/shop.yaml"], "kind: Deployment")
}

func (r *reader) edit(before, after string) {
	source := string(testenv.Must(os.ReadFile(filepath.Join(r.module, "main.go"))))
	testenv.Equal(r, strings.Count(source, before), 1)
	formatted := testenv.Must(format.Source([]byte(strings.Replace(source, before, after, 1))))
	testenv.WriteFiles(r, r.module, map[string]string{"main.go": string(formatted)})
}

// run holds a command's output against the page's, in which three dots stand for any text.
func (r *reader) run(command, want string) {
	if command == "cd ../infra" {
		r.dir = r.module
		return
	}
	// Some commands are meant to fail, and then their output says so.
	script := "{ " + strings.ReplaceAll(command, "../infra", `"$MODULE"`) + "; } 2>&1"
	output, _, _ := testenv.Try(r.dir, []string{"MODULE=" + r.module}, "sh", "-c", script)
	got := strings.TrimSpace(strings.ReplaceAll(download.ReplaceAllString(output, ""), r.module, "../infra"))
	pattern := strings.ReplaceAll(regexp.QuoteMeta(strings.TrimSpace(want)), `\.\.\.`, ".*")
	if !regexp.MustCompile("(?s)^" + pattern + "$").MatchString(got) {
		r.Errorf("$ %s\n%s\n\nbut the tutorial shows:\n%s", command, got, want)
	}
}
