"""One rule for what a secret is. Each mirror's driver tries it in its own language."""

import json

import pytest

from ahpgen.options import ReadOptions
from ahpgen.secrets import SecretRule
from tests.support.packages import build_package

SECRET = """token secret apiKey APIKey api-key X-Api-Key GITHUB_TOKEN DB_PASSWORD PGPASSWORD DB_PASS
    privateKey Cookie Set-Cookie Authorization password_hash password2 clientSecret credentials
    AWS_SECRET_ACCESS_KEY SECRET_KEY_BASE SLACK_TOKEN_PROD accessTokens connectionString"""
PUBLIC = """maxTokens input_tokens tokens TOKEN_TTL tokenType token_url tokenCount nextPageToken
    progressToken DB_NAME AWS_REGION AWS_ACCESS_KEY_ID key sortKey publicKey keyword secretary
    bypass passed author tokenizer secret_name"""
TEXT = {"type": "string"}
PASSWORD = {"type": "string", "format": "password"}
LOGIN = {
    "title": "Login",
    "$defs": {"Pin": PASSWORD},
    "properties": {
        "phrase": PASSWORD,
        "once": {**TEXT, "writeOnly": True},
        "pin": {"$ref": "#/$defs/Pin"},
        "older": {"type": "array", "items": PASSWORD},
        "maybe": {"anyOf": [PASSWORD, {"type": "null"}]},
        "apiKey": TEXT,
        "env": {"additionalProperties": TEXT},
        "maxTokens": {"type": "integer"},
        "hasPassword": {"type": "boolean"},
        "ssn": TEXT,
    },
}


def login_models(folder, **options):
    (folder / "login.json").write_text(json.dumps(LOGIN))
    return build_package([folder / "login.json"], folder, ReadOptions(**options))


@pytest.mark.parametrize("name", [*SECRET.split(), *PUBLIC.split()])
def test_the_generator_and_the_runtime_agree_on_a_name(ahp, name):
    is_secret = name in SECRET.split()
    assert SecretRule().matches(name) == is_secret
    shown = repr(ahp.decode(ahp.Icon, {"src": "a", "more": [{name: "hunter2"}]}))
    assert ("hunter2" not in shown) == is_secret


def test_marks_and_names_keep_a_field_out_of_repr(tmp_path):
    wire = login_models(tmp_path)
    hidden = dict.fromkeys(["phrase", "once", "pin", "maybe", "apiKey"], "hunter2")
    data = {**hidden, "older": ["hunter2"], "env": {"DB_PASSWORD": "hunter2", "HOME": "/h"}}
    login = wire.decode(wire.Login, {**data, "maxTokens": 7, "hasPassword": True})
    assert "hunter2" not in repr(login)
    assert all(each in repr(login) for each in ("max_tokens=7", "has_password=True", "'/h'"))
    assert wire.encode(login).items() >= data.items()


def test_the_config_adds_to_the_rule_or_turns_it_off(tmp_path):
    fields = {"ssn": "s", "api_key": "k", "phrase": "p"}
    more = login_models(tmp_path, sensitive=("ssn",)).Login(**fields)
    assert repr(more) == "Login(phrase='***', api_key='***', ssn='***')"
    off = login_models(tmp_path, sensitive=()).Login(**fields)
    assert repr(off) == "Login(phrase='***', api_key='k', ssn='s')"
