// Speaks the harness's line protocol. The adapter writes `suites` beside this file.
package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

type suite struct {
	isExact   bool
	unmarshal func([]byte, any) error
	marshal   func(any) ([]byte, error)
	// types holds a nil pointer to each type, followed by one to each member if it is a union.
	types [][]any
}

func main() {
	lines, out := bufio.NewScanner(os.Stdin), bufio.NewWriter(os.Stdout)
	defer out.Flush()
	lines.Buffer(nil, 1<<28)
	for lines.Scan() {
		parts := strings.SplitN(lines.Text(), "\t", 3)
		suiteIndex, _ := strconv.Atoi(parts[0])
		typeIndex, _ := strconv.Atoi(parts[1])
		fmt.Fprintln(out, suites[suiteIndex].answer(typeIndex, []byte(parts[2])))
	}
}

func (s suite) answer(typeIndex int, data []byte) string {
	own, usual := route{s.unmarshal, s.marshal}, route{json.Unmarshal, json.Marshal}
	routes := []route{usual}
	// Only aliases of Go's own types need the package's entry points.
	if _, ok := s.types[typeIndex][0].(json.Unmarshaler); !ok {
		routes = []route{own}
	} else if s.isExact {
		routes = []route{own, usual, {unmarshalInOwnType, marshalInOwnType}}
	}
	var answers []string
	for _, each := range routes {
		answers = append(answers, each.answer(s.types[typeIndex], data))
	}
	return strings.Join(answers, "\x1e")
}

type route struct {
	unmarshal func([]byte, any) error
	marshal   func(any) ([]byte, error)
}

type ownType struct{ Own any }

func unmarshalInOwnType(data []byte, target any) error {
	return json.Unmarshal(fmt.Appendf(nil, `{"Own":%s}`, data), &ownType{target})
}

func marshalInOwnType(value any) ([]byte, error) {
	text, err := json.Marshal(ownType{value})
	return bytes.TrimSuffix(bytes.TrimPrefix(text, []byte(`{"Own":`)), []byte("}")), err
}

func (r route) answer(types []any, data []byte) string {
	target, members := types[0], types[1:]
	value := reflect.New(reflect.TypeOf(target).Elem())
	if err := r.unmarshal(data, value.Interface()); err != nil {
		return "refused\t" + strconv.QuoteToASCII(err.Error())
	}
	text, err := r.marshal(value.Elem().Interface())
	if err != nil {
		panic(err)
	}
	variant := "-"
	if len(members) > 0 {
		held := value.Elem().Field(0).Elem().Type()
		variant = strconv.Itoa(slices.IndexFunc(members, func(member any) bool {
			return reflect.TypeOf(member).Elem() == held
		}))
		if strings.HasSuffix(held.String(), ".UnknownVariant") {
			variant = "unknown"
		}
	}
	return "ok\t" + variant + "\t" + string(text)
}
