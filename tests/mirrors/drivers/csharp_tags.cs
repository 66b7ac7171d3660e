// What the generator knows, so that a caller need not: a discriminator's tag, and a required field
// that is deprecated.

using System;
using System.Text.Json;
using Pets;

internal static class Tags
{
    public static void Run()
    {
        Written(new Cat { Name = "n" }, "cat");
        Written(new Dog { PetType = "puppy", Name = "n" }, "puppy");
        Written(new Fish { Name = "n" }, "fish");
        Written(new Bird { Name = "n" }, "Bird");
        Written(new Newt { Name = "n" }, "newt");
        Written(new Hare { Name = "n" }, "hare");
        Same(JsonSerializer.Serialize(JsonSerializer.Deserialize<Fish>("""{"name":"n"}""")), """{"name":"n"}""");
        Same(new Exact.Old { Name = "n" }.Name, "n");
    }

    private static void Written(Pet pet, string tag) =>
        Same(JsonSerializer.Serialize(pet), $$"""{"pet_type":"{{tag}}","name":"n"}""");

    private static void Same(string got, string wanted)
    {
        if (got != wanted) throw new InvalidOperationException($"got {got}, not {wanted}");
    }
}
