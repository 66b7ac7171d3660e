// What a program does with the AHP mirror, from outside its package.
package main

import (
	"encoding/json"
	"fmt"
	"log/slog"
	"os"

	ahp "generated/ahptypes"
)

const frame = `{"channel":"c","serverSeq":7,"action":{"type":"chat/delta","turnId":"t","partId":"p","content":"hi"}}`

func decode(text string) (envelope ahp.ActionEnvelope) {
	if err := json.Unmarshal([]byte(text), &envelope); err != nil {
		panic(err)
	}
	return envelope
}

func Example_switch() {
	newer := `{"channel":"c","serverSeq":8,"action":{"type":"new"}}`
	for _, envelope := range []ahp.ActionEnvelope{decode(frame), decode(newer)} {
		switch action := envelope.Action.Value.(type) {
		case *ahp.ChatDeltaAction:
			fmt.Println(action.Content)
		default:
			fmt.Println(envelope.Action)
		}
	}
	// Output:
	// hi
	// UnknownVariant({"type":"new"})
}

func Example_buildCompareAndCopy() {
	delta := &ahp.ChatDeltaAction{TurnID: "t", PartID: "p", Content: "hi"}
	built := ahp.ActionEnvelope{Channel: "c", ServerSeq: 7, Action: ahp.StateAction{Value: delta}}
	clone := built.Clone()
	delta.Content = "changed"
	fmt.Println(clone.Equal(decode(frame)), clone.Equal(built))
	// Output: true false
}

func Example_inOwnTypeAndAsKey() {
	var journal struct {
		Entries []ahp.ActionEnvelope
		Counts  map[ahp.ActionType]int
	}
	err := json.Unmarshal([]byte(`{"Entries":[`+frame+`],"Counts":{"chat/delta":1}}`), &journal)
	journal.Counts[ahp.ActionType(journal.Entries[0].Action.Tag())]++
	data, _ := json.Marshal(journal)
	fmt.Println(err, journal.Counts[ahp.ActionTypeChatDelta], string(data))
	// Output: <nil> 2 {"Entries":[{"channel":"c","action":{"type":"chat/delta","turnId":"t","partId":"p","content":"hi"},"serverSeq":7}],"Counts":{"chat/delta":2}}
}

func Example_log() {
	onlyParams := func(_ []string, attr slog.Attr) slog.Attr {
		if attr.Key != "params" {
			return slog.Attr{}
		}
		return attr
	}
	logger := slog.New(slog.NewJSONHandler(os.Stdout, &slog.HandlerOptions{ReplaceAttr: onlyParams}))
	logger.Info("", "params", ahp.AuthenticateParams{Resource: "r", Token: "hunter2"})
	fmt.Printf("%+v\n", decode(frame).Action)
	// Output:
	// {"params":{"channel":"ahp-root://","resource":"r","token":"<redacted>"}}
	// ChatDeltaAction{TurnID:t Meta:map[] PartID:p Content:hi ExtraFields:map[]}
}
