package codec_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/purlin/purlin/internal/app/codec"
	"github.com/purlin/purlin/internal/base/jsonvalue"
	"github.com/purlin/purlin/internal/dev/testenv"
)

type Inner struct {
	Text  string `json:"text,omitempty"`
	Count *int   `json:"count,omitempty"`
}

type Linked struct {
	List []string `json:"list,omitempty"`
}

// layouts has a field of each size and alignment, and the three ways for one struct to lie in another.
type layouts struct {
	Flag  bool  `json:"flag,omitempty"`
	Small int32 `json:"small,omitempty"`
	Inner
	*Linked
	Held   Inner             `json:"held,omitzero"`
	Always Inner             `json:"always,omitempty"`
	Pair   [2]*int           `json:"pair,omitempty"`
	Zero   int               `json:"zero"`
	Table  map[string]string `json:"table,omitempty"`
	Free   any               `json:"free,omitempty"`
}

func layoutCases() []layouts {
	cut := strings.Clone("not empty")[:0]
	return []layouts{
		{},
		{Flag: true}, {Small: 1}, {Free: 0}, {Table: map[string]string{}},
		{Inner: Inner{Text: cut}, Held: Inner{Text: cut}, Linked: &Linked{List: []string{}}},
		{Inner: Inner{Count: new(0)}, Held: Inner{Count: new(2)}, Linked: &Linked{List: []string{"a"}}, Pair: [2]*int{nil, new(3)}},
	}
}

func TestFieldsAreLeftOutAsEncodingJSONLeavesThemOut(t *testing.T) {
	for _, value := range layoutCases() {
		want := jsonvalue.JSON(parse(string(testenv.Must(json.Marshal(value)))))
		// Only a value behind a pointer has an address.
		testenv.Equal(t, jsonvalue.JSON(testenv.Must(codec.Encode(&value))), want)
		testenv.Equal(t, jsonvalue.JSON(testenv.Must(codec.Encode(value))), want)
	}
}

func TestACloneSharesNothingWhereverTheFieldLies(t *testing.T) {
	cases := layoutCases()
	original := &cases[len(cases)-1]
	want, clone := string(testenv.Must(json.Marshal(original))), codec.Clone(original)
	*original.Count, *original.Held.Count, *original.Pair[1], original.List[0] = 9, 9, 9, "changed"
	testenv.Equal(t, string(testenv.Must(json.Marshal(clone))), want)
}

func TestIsZero(t *testing.T) {
	testenv.Equal(t, codec.IsZero(&layouts{}), true)
	testenv.Equal(t, codec.IsZero(&layouts{Inner: Inner{Text: strings.Clone("text")[:0]}}), true)
	testenv.Equal(t, codec.IsZero(&layouts{Free: false}), false)
}
