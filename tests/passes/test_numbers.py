import pytest

from ahpgen.ir import Primitive
from ahpgen.options import ReadOptions
from ahpgen.pipeline import load_protocol


@pytest.mark.parametrize(
    ("tag", "union", "number"),
    [
        ("", "string | number", Primitive.NOMINAL_INTEGER),
        ("@format float", "string | number", Primitive.NUMBER),
        ("", "string | number | boolean", Primitive.NUMBER),
        ("", "null | boolean | number | string", Primitive.NUMBER),
        ("@integer", "string | number | boolean", Primitive.INTEGER),
    ],
)
def test_a_number_in_a_union_under_the_integer_convention(tmp_path, tag, union, number):
    (tmp_path / "a.ts").write_text(f"/** A value. {tag} */\nexport type Value = {union};")
    protocol = load_protocol([tmp_path], ReadOptions(numbers="integer"))
    assert number in protocol.types["Value"].members
