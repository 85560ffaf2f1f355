package record

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/purlin/purlin/internal/dev/testenv"
)

var shop = Stack{Name: "shop", Format: "yaml", Path: "yaml/shop.yaml", Context: "prod", After: []string{"cloud"}, Position: 1}

func shopText() string {
	var text strings.Builder
	testenv.Must(0, shop.Write(&text))
	return text.String()
}

func readAs(t *testing.T, text string) ([]Stack, error) {
	t.Helper()
	dir := t.TempDir()
	testenv.WriteFiles(t, dir, map[string]string{shop.File(): text})
	return Read(dir)
}

func TestARecordMayComeFromWindows(t *testing.T) {
	testenv.Equal(t, testenv.Must(readAs(t, "\uFEFF"+strings.ReplaceAll(shopText(), "\n", "\r\n"))), []Stack{shop})
}

func TestADamagedRecordSaysWhatToDo(t *testing.T) {
	changed := func(old, to string) string { return strings.Replace(shopText(), old, to, 1) }
	for text, want := range map[string]string{
		"":                                    "write the folder again",
		changed("{", "<<<<<<< HEAD\n{"):       "write the folder again",
		changed("stack 1", "stack 2"):         `its version is "purlin-stack 2"`,
		changed("yaml/shop", "../shop"):       "leads out of the folder",
		changed(`"shop"`, `"other"`):          "it is the record of .purlin-stacks/yaml/other",
		changed(`"cloud"`, `"cloud", "shop"`): "coming after itself",
	} {
		_, err := readAs(t, text)
		testenv.Fails(t, err, want)
	}
}

// A record is refused, or is of the stack that its file is named for, and leads nowhere outside the folder.
func FuzzRecords(f *testing.F) {
	testenv.FuzzWords(f, shopText(), func(t *testing.T, text string) {
		t.Helper()
		stacks, err := readAs(t, text)
		if err == nil && (stacks[0].Name != shop.Name || stacks[0].Format != shop.Format || !filepath.IsLocal(stacks[0].Path)) {
			t.Errorf("read as %+v", stacks[0])
		}
	})
}
