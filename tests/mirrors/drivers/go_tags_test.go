// A discriminator's tag, which the source types as a plain string or as a whole enum.
package main

import (
	"encoding/json"
	"testing"

	"generated/pets"
)

func TestTheTagIsFilledIn(t *testing.T) {
	for want, member := range map[string]pets.PetVariant{
		`{"pet_type":"cat","name":"n"}`:   &pets.Cat{Name: "n"},
		`{"pet_type":"puppy","name":"n"}`: &pets.Dog{PetType: "puppy", Name: "n"},
		`{"pet_type":"fish","name":"n"}`:  &pets.Fish{Name: "n"},
		`{"pet_type":"Bird","name":"n"}`:  &pets.Bird{Name: "n"},
		`{"pet_type":"newt","name":"n"}`:  &pets.Newt{Name: "n"},
		`{"pet_type":"hare","name":"n"}`:  &pets.Hare{Name: "n"},
	} {
		if got, err := json.Marshal(pets.Pet{Value: member}); string(got) != want {
			t.Errorf("got %s and %v, want %s", got, err, want)
		}
	}
	if got, err := json.Marshal(pets.Vet{}); string(got) != `{"role":"vet"}` {
		t.Errorf("got %s and %v", got, err)
	}
	if tag := (pets.Pet{Value: &pets.Cat{}}).Tag(); tag != "cat" {
		t.Errorf("the tag is %q", tag)
	}
}

func TestOneOfSeveralTagsMustBeChosen(t *testing.T) {
	_, err := pets.Marshal(pets.Dog{Name: "n"})
	if err == nil || err.Error() != `$.pet_type: expected "dog" or "puppy", got no tag` {
		t.Errorf("got %v", err)
	}
}

func TestATagThatCameEmptyStaysSo(t *testing.T) {
	for text, model := range map[string]any{
		`{"pet_type":"","name":"cat"}`:    new(pets.Cat),
		`{"pet_type":"","name":"dog"}`:    new(pets.Dog),
		`{"name":"fish"}`:                 new(pets.Fish),
		`{"pet_type":null,"name":"fish"}`: new(pets.Fish),
		`{"pet_type":null,"name":"bird"}`: new(pets.Bird),
	} {
		if err := json.Unmarshal([]byte(text), model); err != nil {
			t.Fatal(err)
		}
		if got, err := json.Marshal(model); string(got) != text {
			t.Errorf("got %s and %v, want %s", got, err, text)
		}
	}
}
