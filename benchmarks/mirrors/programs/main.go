// The baseline's types describe only what the two payloads hold. As is usual with encoding/json,
// a union reads its tag and then its member, so that a type switch works on both sides.
package main

import (
	"encoding/json"
	"fmt"
	"os"
	"strconv"
	"syscall"
	"time"

	ahp "generated/ahptypes"
)

type ActionEnvelope struct {
	Channel   string `json:"channel"`
	Action    Union  `json:"action"`
	ServerSeq int64  `json:"serverSeq"`
}

type Delta struct {
	Type    string `json:"type"`
	TurnID  string `json:"turnId"`
	PartID  string `json:"partId"`
	Content string `json:"content"`
}

type ChatState struct {
	Resource   string  `json:"resource"`
	Title      string  `json:"title"`
	Status     uint64  `json:"status"`
	ModifiedAt string  `json:"modifiedAt"`
	Origin     *Origin `json:"origin,omitempty"`
	Turns      []Turn  `json:"turns"`
}

type Origin struct {
	Kind string `json:"kind"`
}

type Turn struct {
	ID        string  `json:"id"`
	StartedAt *string `json:"startedAt,omitempty"`
	Duration  *int64  `json:"duration,omitempty"`
	Message   struct {
		Text        string  `json:"text"`
		Origin      Origin  `json:"origin"`
		Attachments []Union `json:"attachments,omitempty"`
	} `json:"message"`
	ResponseParts []Union `json:"responseParts"`
	Usage         *struct {
		InputTokens  *int64  `json:"inputTokens,omitempty"`
		OutputTokens *int64  `json:"outputTokens,omitempty"`
		Model        *string `json:"model,omitempty"`
	} `json:"usage,omitempty"`
	State string `json:"state"`
}

type Attachment struct {
	Type  string `json:"type"`
	Label string `json:"label"`
	URI   string `json:"uri"`
}

type TextPart struct {
	Kind    string `json:"kind"`
	ID      string `json:"id"`
	Content string `json:"content"`
}

type ToolCallPart struct {
	Kind     string `json:"kind"`
	ToolCall Union  `json:"toolCall"`
}

type CompletedCall struct {
	Status            string  `json:"status"`
	ToolCallID        string  `json:"toolCallId"`
	ToolName          string  `json:"toolName"`
	DisplayName       string  `json:"displayName"`
	InvocationMessage any     `json:"invocationMessage"`
	ToolInput         *string `json:"toolInput,omitempty"`
	Confirmed         string  `json:"confirmed"`
	Success           bool    `json:"success"`
	PastTenseMessage  any     `json:"pastTenseMessage"`
	Content           []Union `json:"content,omitempty"`
}

type TerminalContent struct {
	Type     string `json:"type"`
	Resource string `json:"resource"`
	Title    string `json:"title"`
}

type TextContent struct {
	Type string `json:"type"`
	Text string `json:"text"`
}

// Union serves for all of them, since no two share a tag.
type Union struct{ Value any }

func (u Union) MarshalJSON() ([]byte, error) { return json.Marshal(u.Value) }

func (u *Union) UnmarshalJSON(data []byte) error {
	var tags struct {
		Type   string `json:"type"`
		Kind   string `json:"kind"`
		Status string `json:"status"`
	}
	if err := json.Unmarshal(data, &tags); err != nil {
		return err
	}
	switch tags.Type + tags.Kind + tags.Status {
	case "chat/delta":
		u.Value = new(Delta)
	case "resource":
		u.Value = new(Attachment)
	case "reasoning", "markdown":
		u.Value = new(TextPart)
	case "toolCall":
		u.Value = new(ToolCallPart)
	case "completed":
		u.Value = new(CompletedCall)
	case "terminal":
		u.Value = new(TerminalContent)
	case "text":
		u.Value = new(TextContent)
	}
	return json.Unmarshal(data, u.Value)
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	check(syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func batches(operation string, count int, call func()) {
	for batch := range 4 {
		start, cpu := time.Now(), cpuTime()
		for range count {
			call()
		}
		if batch > 0 {
			fmt.Println(operation, time.Since(start).Seconds(), (cpuTime() - cpu).Seconds())
		}
	}
}

func measure[T any](data []byte, count int) {
	var value *T
	batches("decode", count, func() {
		value = new(T)
		check(json.Unmarshal(data, value))
	})
	var written []byte
	batches("encode", count, func() {
		var err error
		written, err = json.Marshal(value)
		check(err)
	})
	fmt.Println(string(written))
}

func main() {
	data, err := os.ReadFile(os.Args[3])
	check(err)
	count, err := strconv.Atoi(os.Args[4])
	check(err)
	map[string]func([]byte, int){
		"ahpgen ActionEnvelope":   measure[ahp.ActionEnvelope],
		"ahpgen ChatState":        measure[ahp.ChatState],
		"baseline ActionEnvelope": measure[ActionEnvelope],
		"baseline ChatState":      measure[ChatState],
	}[os.Args[1]+" "+os.Args[2]](data, count)
}
