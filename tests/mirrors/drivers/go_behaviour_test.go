// What the corpus cannot reach: values built by hand, and text that json.dumps never writes.
package behaviour

import (
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"testing"
)

func roundTrip[T any](text string) string {
	var value T
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		return err.Error()
	}
	return written(value)
}

func written(value any) string {
	data, err := json.Marshal(value)
	if fault := new(EncodeError); errors.As(err, &fault) {
		return fault.Error()
	}
	return string(data)
}

func TestResults(t *testing.T) {
	const notWhole = "$.n: expected a 64-bit integer, got another number"
	for _, each := range [][2]string{
		{roundTrip[Left](`{"L":1,"l":"x"}`), `{"l":"x","L":1}`},
		{roundTrip[Left](` { "l" : 1 , "\u006c" : "\ud800\ud83d\ude00\udc00\/" } `), `{"l":"\ud800😀\udc00/"}`},
		{roundTrip[Left](`{"x":1e400,"y":0.10}`), `{"x":1e400,"y":0.10}`},
		{roundTrip[Left]("{\"l\":\"\xff\"}"), "$: expected UTF-8, got other bytes"},
		{roundTrip[Left](`null`), "$: expected an object, got null"},
		{roundTrip[Count](`{"n":90071992547409.93e2}`), `{"n":9007199254740993}`},
		{roundTrip[Count](`{"n":-9223372036854775808}`), `{"n":-9223372036854775808}`},
		{roundTrip[Count](`{"n":1.00000000000000000001}`), notWhole},
		{roundTrip[Count](`{"n":1e99999999999}`), notWhole},
		{roundTrip[Huge](`{"n":18446744073709551616}`), `{"n":18446744073709551616}`},
		{roundTrip[Session](`{"logins":[{"user":"u"}]}`), "$.logins[0].token: expected a required key, got an object without it"},
		{written(Session{}), `{"logins":[]}`},
		{written(Session{Patch: Some[*string](nil)}), `{"logins":[],"patch":null}`},
		{written(Choice{}), "$: expected a member of Choice, got nil"},
		{written(Choice{Value: &ChoiceA{Side: "up"}}), `$.side: expected "l" or "r", got "up"`},
		{written(Left{L: Ptr("\xff")}), "$.l: expected UTF-8, got other bytes"},
		{written(Left{L: Ptr("x"), ExtraFields: map[string]json.RawMessage{"l": []byte("null")}}), `{"l":"x"}`},
		{written(Left{ExtraFields: map[string]json.RawMessage{"x": []byte(`1,"y":2`)}}), "$.x: expected JSON, got other text"},
		{written(Count{ExtraFields: map[string]json.RawMessage{"n": []byte("2")}}), "$.n: expected an undeclared key in ExtraFields, got a declared one"},
		{written(Span{Item2: Ptr(true)}), "$[1]: expected an item, as a later one is set, got none"},
	} {
		if each[0] != each[1] {
			t.Errorf("got %s, want %s", each[0], each[1])
		}
	}
}

func TestSecretsAreMasked(t *testing.T) {
	session := Session{Logins: []Login{{User: "name", Token: "hunter2"}}}
	for _, verb := range []string{"%v", "%+v", "%#v", "%s", "%d"} {
		if text := fmt.Sprintf(verb, session); strings.Contains(text, "hunter2") || !strings.Contains(text, "name") {
			t.Errorf("%s printed %s", verb, text)
		}
	}
}

func decoded[T any](t *testing.T, text string) (value T) {
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatal(err)
	}
	return value
}

func TestLogsMaskSecretsAtAnyDepth(t *testing.T) {
	const login = `{"user":"name","token":"hunter2"}`
	filled := strings.NewReplacer("@", login).Replace
	for _, value := range []any{
		decoded[Login](t, login),
		decoded[*Session](t, filled(`{"logins":[@,@],"patch":null,"next":{"logins":[@]}}`)),
		decoded[Vault](t, filled(`{"byName":{"a":@},"pair":[@,@,@],"either":@,"other":{"a":[1]},"new":[2]}`)),
		decoded[Vault](t, filled(`{"byName":{},"either":[@]}`)),
		decoded[Repo](t, filled(`{"clone":"a","equal":true,"logValue":@}`)),
		decoded[Logins](t, filled(`{"main":null,"spare":@}`)),
	} {
		var asJSON, asText strings.Builder
		slog.New(slog.NewJSONHandler(&asJSON, nil)).Info("", "value", value)
		slog.New(slog.NewTextHandler(&asText, nil)).Info("", "value", value)
		data, _ := Marshal(value)
		want := `"value":` + strings.ReplaceAll(string(data), "hunter2", "<redacted>")
		if !strings.Contains(asJSON.String(), want) || strings.Contains(asText.String(), "hunter2") {
			t.Errorf("logged %s and %s, want %s", &asJSON, &asText, want)
		}
	}
	data, _ := Vault{Keys: []string{"hunter2"}}.LogValue().Any().(json.Marshaler).MarshalJSON()
	if string(data) != `{"byName":{},"keys":"<redacted>"}` {
		t.Error(string(data))
	}
}

func TestSecretsAreMaskedByTheirNames(t *testing.T) {
	const text = `{"byName":{"DB_PASSWORD":{"user":"hunter2","token":"t"}},"GITHUB_TOKEN":"hunter2","other":[{"X-Api-Key":"hunter2","privateKey":"hunter2","maxTokens":"shown","TOKEN_TTL":"shown too"}]}`
	for _, value := range []any{decoded[Vault](t, text), UnknownVariant{[]byte(strings.Replace(text, "DB_PASSWORD", "secret", 1))}} {
		var logged strings.Builder
		slog.New(slog.NewJSONHandler(&logged, nil)).Info("", "value", value)
		for _, shown := range []string{logged.String(), fmt.Sprintf("%v", value), fmt.Sprintf("%#v", value), fmt.Sprintf("%s", value)} {
			if strings.Contains(shown, "hunter2") || !strings.Contains(shown, `"shown"`) || !strings.Contains(shown, "shown too") {
				t.Error(shown)
			}
		}
	}
}

func TestACloneSharesNothing(t *testing.T) {
	const text = `{"byName":{"a":{"user":"u","token":"t","format":"f"}},"either":[{"user":"u","token":"t"}],"keys":[],"other":1,"new":2}`
	vault := decoded[Vault](t, text)
	clone := vault.Clone()
	*vault.ByName["a"].FormatField = "changed"
	vault.Either.Value.Value.(VaultEitherLoginList)[0].User = "changed"
	vault.Other[0], vault.ExtraFields["new"][0] = '7', '7'
	if written(clone) != text {
		t.Error(written(clone))
	}
}

func TestEqual(t *testing.T) {
	left := func(text string) Left { return decoded[Left](t, text) }
	for i, each := range [][2]bool{
		{left(`{"x":{"a":"é","b":[1]}}`).Equal(left(`{"x":{"b":[ 1 ],"a":"\u00e9"}}`)), true},
		{left(`{"x":{"a":1}}`).Equal(left(`{"x":{"a":1,"b":1}}`)), false},
		{left(`{"x":[9007199254740993]}`).Equal(left(`{"x":[9007199254740992]}`)), false},
		{left(`{"l":null}`).Equal(left(`{}`)), false},
		{Session{}.Equal(Session{Logins: []Login{}}), true},
		{Login{Token: "a"}.Equal(Login{Token: "b"}), false},
		{Choice{}.Equal(Choice{}), true},
		{Choice{}.Equal(Choice{Value: &ChoiceB{}}), false},
		{Repo{CloneField: "a", EqualField: true}.Clone().Equal(Repo{CloneField: "a", EqualField: true}), true},
	} {
		if each[0] != each[1] {
			t.Errorf("row %d gave %t", i, each[0])
		}
	}
}

func TestAUnionPrintsItsMember(t *testing.T) {
	for _, each := range [][2]string{
		{fmt.Sprintf("%+v", Choice{Value: &ChoiceA{Side: SideLeft}}), "ChoiceA{Side:l ExtraFields:map[]}"},
		{fmt.Sprint(Choice{}, (*Choice)(nil), Choice{Value: (*ChoiceA)(nil)}), "<nil> <nil> <nil>"},
		{fmt.Sprintf("%q", VaultEither{Value: VaultEitherString("a")}), `VaultEitherString("a")`},
		{fmt.Sprint(VaultEither{Value: &Login{Token: "hunter2"}}), "Login{User: Token:<redacted> FormatField:<nil> ExtraFields:map[]}"},
		{fmt.Sprintf("%#v", VaultEither{Value: VaultEitherString("a")}), `behaviour.VaultEither{Value:"a"}`},
	} {
		if each[0] != each[1] {
			t.Errorf("got %s, want %s", each[0], each[1])
		}
	}
}

func TestDecodingIsAllOrNothing(t *testing.T) {
	login := Login{User: "before"}
	err := json.Unmarshal([]byte(`{"user":"after","token":1}`), &login)
	if fault := new(DecodeError); !errors.As(err, &fault) || fault.Path != "$.token" || login.User != "before" {
		t.Error(err, login)
	}
}

func TestDepth(t *testing.T) {
	nested := func(depth int) string {
		return strings.Repeat(`{"next":`, depth) + "{}" + strings.Repeat("}", depth)
	}
	// Each level has two members to try, so this ends only if outcomes are shared.
	if roundTrip[Tree](nested(9000)) != nested(9000) {
		t.Error("a deep value was not kept")
	}
	if Unmarshal([]byte(nested(100000)), new(Tree)) == nil {
		t.Error("endless nesting was accepted")
	}
	cycle := &Session{}
	cycle.Next = cycle
	if !strings.HasSuffix(written(cycle), "a deeper or cyclic value") {
		t.Error("a cycle was not reported")
	}
}
