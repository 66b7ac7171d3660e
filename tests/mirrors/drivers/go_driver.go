// Speaks the harness's line protocol. The adapter writes `suites` beside this file.
package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

type suite struct {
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
	target, members := s.types[typeIndex][0], s.types[typeIndex][1:]
	value := reflect.New(reflect.TypeOf(target).Elem())
	unmarshal, marshal := s.unmarshal, s.marshal
	// Only aliases of Go's own types need the package's entry points.
	if _, ok := target.(json.Unmarshaler); ok {
		unmarshal, marshal = json.Unmarshal, json.Marshal
	}
	if err := unmarshal(data, value.Interface()); err != nil {
		return "refused\t" + strconv.QuoteToASCII(err.Error())
	}
	text, err := marshal(value.Elem().Interface())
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
