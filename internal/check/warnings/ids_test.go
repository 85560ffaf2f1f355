package warnings

import (
	"math/rand/v2"
	"regexp"
	"testing"
)

func TestTheCommonestPatternIsJudgedAsItsExpressionWould(t *testing.T) {
	r, expression := rand.New(rand.NewPCG(1, 2)), regexp.MustCompile(labelPattern)
	alphabet := []rune("az09-_.A`{\né")
	for range 20_000 {
		id := make([]rune, r.IntN(5))
		for i := range id {
			id[i] = alphabet[r.IntN(len(alphabet))]
		}
		if got := fitsPattern(labelPattern, string(id)); got != expression.MatchString(string(id)) {
			t.Fatalf("%q fits: %v", string(id), got)
		}
	}
}
