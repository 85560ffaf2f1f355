//go:build unix

// Command bench is what make bench runs, in the root of a checkout. Its argument
// is the folder where the peers are installed. It prints the tables of docs/performance.md.
package main

import (
	"cmp"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/purlin/purlin/internal/base/jsonvalue"
	"github.com/purlin/purlin/internal/dev/testenv"
	"github.com/purlin/purlin/internal/kinds/catalog"
	"github.com/purlin/purlin/internal/load/input"
	"github.com/purlin/purlin/internal/tools/scaffold"
)

// rounds is how often each program runs. The median counts.
const rounds = 15

// cost is what a whole process took.
type cost struct {
	wall      time.Duration
	megabytes float64
}

func (c cost) String() string { return fmt.Sprintf("%.3f s, %.0f MB", c.wall.Seconds(), c.megabytes) }

func run(dir string, env []string, words ...string) cost {
	command := exec.Command(words[0], words[1:]...)
	var messages strings.Builder
	command.Dir, command.Env, command.Stderr = dir, append(os.Environ(), env...), &messages
	started := time.Now()
	if err := command.Run(); err != nil {
		log.Panicf("%v: %v\n%s", words, err, &messages)
	}
	peak := float64(command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
	if runtime.GOOS != "darwin" {
		peak *= 1024
	}
	return cost{time.Since(started), peak / 1e6}
}

// inTurn alternates between the programs, so that a busy moment falls on all alike.
func inTurn(rounds int, programs ...func() cost) []cost {
	samples := make([][]cost, len(programs))
	for range rounds {
		for i, program := range programs {
			samples[i] = append(samples[i], program())
		}
	}
	medians := make([]cost, len(programs))
	for i, costs := range samples {
		slices.SortFunc(costs, func(a, b cost) int { return cmp.Compare(a.wall, b.wall) })
		medians[i] = costs[rounds/2]
	}
	return medians
}

// bench holds the folders of a run.
type bench struct{ work, peers string }

func main() {
	b := bench{work: testenv.Must(os.MkdirTemp("", "purlin-bench")), peers: os.Args[1]}
	defer os.RemoveAll(b.work)
	run("", nil, "go", "build", "-o", b.work,
		"./internal/dev/cmd/bench/subject", "./internal/dev/cmd/bench/servers", "./internal/dev/cmd/bundle", "./examples/quickstart")
	definition := testenv.Rebuild(catalog.ByName("RedisCluster"))
	testenv.Must(0, os.WriteFile(filepath.Join(b.peers, "crd.json"), []byte(jsonvalue.JSON(definition)), 0o666))
	run(b.peers, nil, "sh", "prepare.sh")

	b.againstPeers()
	b.atScale()
	b.dailyLoop()
	fmt.Println("\nGenerating every kind:", run("", nil, filepath.Join(b.work, "bundle")))
	// Last, since a child's peak memory starts from this process's.
	b.checkTheObjectsAreTheSame()
}

// into returns a program that writes to a new folder of that name, given as its last argument.
func (b bench) into(name string, words ...string) func() cost {
	return func() cost {
		out := filepath.Join(b.work, "out", name)
		testenv.Must(0, os.RemoveAll(out))
		return run(b.peers, nil, append(words, out)...)
	}
}

func (b bench) ours(shape string, count int, format string) func() cost {
	return b.into("purlin", filepath.Join(b.work, "subject"), shape, strconv.Itoa(count), "--strict", "--format", format, "--out")
}

func (b bench) servers(count int) func() cost {
	return b.into("purlin", filepath.Join(b.work, "servers"), strconv.Itoa(count), "--strict", "--out")
}

func (b bench) peer(name string, count int) func() cost {
	return b.into(name, "node", "peer.js", name, strconv.Itoa(count))
}

func (b bench) againstPeers() {
	fmt.Println("| Work | Peer | Its cost | Purlin | Times faster |\n|---|---|---|---|---|")
	for _, race := range []struct {
		work, peer   string
		theirs, ours func() cost
	}{
		{"10 objects to YAML", "kubernetes-models", b.peer("kubernetes-models", 10), b.ours("flat", 10, "yaml")},
		{"10,000 to YAML", "kubernetes-models", b.peer("kubernetes-models", 10_000), b.ours("flat", 10_000, "yaml")},
		{"10,000 to YAML", "cdk8s", b.peer("cdk8s", 10_000), b.ours("flat", 10_000, "yaml")},
		{"10,000 to Terraform", "cdktf", b.peer("cdktf", 10_000), b.ours("flat", 10_000, "terraform")},
		{"1,000 servers to YAML", "cdk8s-plus", b.peer("cdk8s-plus", 1000), b.servers(1000)},
	} {
		costs := inTurn(rounds, race.theirs, race.ours)
		fmt.Printf("| %s | %s | %v | %v | %.1f |\n", race.work, race.peer, costs[0], costs[1], ratio(costs[0], costs[1]))
	}
	costs := inTurn(rounds, b.ours("flat", 10_000, "hcl"), b.ours("flat", 10_000, "terraform"))
	fmt.Printf("\nHCL takes %.2f times as long as Terraform's JSON: %v.\n", ratio(costs[0], costs[1]), costs[0])
}

func ratio(a, b cost) float64 { return a.wall.Seconds() / b.wall.Seconds() }

func (b bench) atScale() {
	fmt.Println("\n| Shape | Format | 10,000 | 100,000 | Time per object | Memory per object |\n|---|---|---|---|---|---|")
	for _, shape := range []string{"flat", "stacks", "chain"} {
		for _, format := range []string{"yaml", "terraform"} {
			costs := inTurn(3, b.ours(shape, 10_000, format), b.ours(shape, 100_000, format))
			printGrowth(shape, format, costs[0], costs[1])
		}
	}
	// A server is five objects.
	costs := inTurn(3, b.servers(2_000), b.servers(20_000))
	printGrowth("servers", "yaml", costs[0], costs[1])
}

func printGrowth(shape, format string, small, large cost) {
	fmt.Printf("| %s | %s | %v | %v | %.2f | %.2f |\n",
		shape, format, small, large, ratio(large, small)/10, large.megabytes/small.megabytes/10)
}

// baseline is the least that a Go program on constructs-go links.
const baseline = `package main

import (
	"fmt"

	"github.com/aws/constructs-go/constructs/v10"
	"sigs.k8s.io/yaml"
)

func main() {
	var scope constructs.IConstruct
	fmt.Println(yaml.Marshal([]any{scope, "us-central1"}))
}
`

func (b bench) dailyLoop() {
	module := filepath.Join(b.work, "module")
	testenv.Must(0, scaffold.Write(module, "", testenv.Root()))
	edited := func(source string, env ...string) func() cost {
		return func() cost {
			changed := source + fmt.Sprintf("\nfunc init() { println(%d) }\n", time.Now().UnixNano())
			testenv.Must(0, os.WriteFile(filepath.Join(module, "main.go"), []byte(changed), 0o666))
			return run(module, env, "go", "run", ".")
		}
	}
	programs := []string{baseline}
	for _, example := range []string{"quickstart", "estate"} {
		programs = append(programs, string(testenv.Must(os.ReadFile(filepath.Join("examples", example, "main.go")))))
	}
	var warm, cold []func() cost
	for i, source := range programs {
		warm = append(warm, edited(source))
		cold = append(cold, edited(source, "GOCACHE="+filepath.Join(b.work, "cache-"+strconv.Itoa(i))))
	}
	fmt.Println("\n| go run | Baseline | Quick start | Ratio | Estate | Ratio |\n|---|---|---|---|---|---|")
	for i, costs := range [][]cost{inTurn(rounds, warm...), inTurn(1, cold...)} {
		fmt.Printf("| %s | %.2f s | %.2f s | %.1f | %.2f s | %.1f |\n", []string{"After an edit", "With an empty build cache"}[i],
			costs[0].wall.Seconds(), costs[1].wall.Seconds(), ratio(costs[1], costs[0]), costs[2].wall.Seconds(), ratio(costs[2], costs[0]))
	}
	fmt.Printf("\nThe quick start builds to %.1f MB.\n", float64(testenv.Must(os.Stat(filepath.Join(b.work, "quickstart"))).Size())/1e6)
}

func (b bench) checkTheObjectsAreTheSame() {
	objects := func(name string, program func() cost) (all []any) {
		program()
		for file, text := range testenv.ReadFiles(filepath.Join(b.work, "out", name)) {
			if strings.HasSuffix(file, ".yaml") {
				for _, document := range input.Read(file, strings.NewReader(text)).Documents {
					all = append(all, document.Object)
				}
			} else if strings.HasSuffix(file, ".tf.json") {
				resources := jsonvalue.Object(testenv.Must(jsonvalue.FromJSON([]byte(text))), "resource", "kubernetes_manifest")
				for _, name := range jsonvalue.Keys(resources) {
					all = append(all, jsonvalue.Object(resources[name], "manifest"))
				}
			}
		}
		return all
	}
	want := objects("purlin", b.ours("flat", 10, "yaml"))
	for _, name := range []string{"kubernetes-models", "cdk8s", "cdktf"} {
		if got := objects(name, b.peer(name, 10)); len(got) != 10 || !reflect.DeepEqual(got, want) {
			log.Panicf("%s wrote other objects: %s", name, jsonvalue.JSON(got))
		}
	}
	kinds := func(objects []any) (all []string) {
		for _, object := range objects {
			all = append(all, jsonvalue.At[string](object, "kind"))
		}
		slices.Sort(all)
		return all
	}
	ours, theirs := kinds(objects("purlin", b.servers(10))), kinds(objects("cdk8s-plus", b.peer("cdk8s-plus", 10)))
	if len(ours) != 50 || !slices.Equal(ours, theirs) {
		log.Panicf("cdk8s-plus wrote %v, and Purlin %v", theirs, ours)
	}
}
