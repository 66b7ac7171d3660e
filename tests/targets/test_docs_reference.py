"""The reference for AHP: complete, with links that resolve and examples that are valid."""

import re

import pytest
from jsonschema import Draft202012Validator

from ahpgen import ir
from ahpgen.options import ReadOptions
from ahpgen.pipeline import load_protocol
from ahpgen.targets.docs.diagram import MOST_NODES
from ahpgen.targets.schema import SchemaBuilder
from tests.support import REPO
from tests.support.markdown import Site
from tests.support.npm import upstream_ahp

UPSTREAM = [pytest.param(each, marks=pytest.mark.interop) for each in ("0.9.0", "1.2.0")]


@pytest.fixture(scope="module")
def ours():
    return Site(load_protocol([REPO / "types"], ReadOptions(numbers="integer")))


@pytest.fixture(scope="module", params=["ours", *UPSTREAM])
def site(request, ours):
    return ours if request.param == "ours" else Site(load_protocol([upstream_ahp(request.param)]))


def closed_errors(protocol):
    builder = SchemaBuilder(protocol, closed=True)
    validator = Draft202012Validator({"$defs": builder.definitions()})
    return lambda type_, value: [e.message for e in validator.descend(value, builder.type(type_))]


def test_every_link_resolves_and_no_markup_leaks(site):
    assert len(list(site.links())) > 2000
    assert site.broken_links() == []
    assert site.foreign_markup() == []
    assert not any("{@link" in each.text for page in site.pages.values() for each in page)


def test_every_type_is_listed_and_its_link_leads_to_it(site):
    links = {label: to for page, label, to in site.links() if page == "all-types.md"}
    for name in site.protocol.types:
        section = site.follow("all-types.md", links[name])
        assert section.title == name or name in section.text.split()


def test_every_action_has_a_valid_example_of_each_variant(site):
    errors = closed_errors(site.protocol)
    assert len(site.protocol.actions) > 90
    for action in site.protocol.actions:
        examples = site.section(action.tag).examples(len(action.structs))
        for struct, example in zip(action.structs, examples, strict=True):
            assert example["type"] == action.tag
            assert errors(ir.Ref(struct), example) == []


def test_every_method_has_a_valid_example(site):
    errors = closed_errors(site.protocol)
    methods = [method for table in site.protocol.method_maps for method in table.methods]
    assert len(methods) > 40
    for method in methods:
        call, *responses = site.section(method.name).examples(2 if method.result else 1)
        assert (call["method"], "id" in call) == (method.name, method.result is not None)
        assert errors(method.params, call["params"]) == []
        assert [errors(method.result, each["result"]) for each in responses] == [[]] * len(
            responses
        )
        assert len(responses) == (method.result is not None)


def test_each_channel_has_a_small_diagram(site):
    for state in ("RootState", "SessionState", "ChatState", "TerminalState", "AutomationRunState"):
        [diagram] = [text for language, text in site.section(state).fences if language == "mermaid"]
        assert f'n0["{state}"]' in diagram
        assert 2 < len(set(re.findall(r"\bn\d+\b", diagram))) <= MOST_NODES


def test_a_channel_page_holds_its_state_actions_and_commands(ours):
    titles = [each.title for each in ours.pages["terminal.md"]]
    wanted = ["State", "TerminalState", "Actions", "terminal/data", "Commands", "createTerminal"]
    assert [title for title in titles if title in wanted] == wanted
    assert "ahp-terminal:" in ours.section("terminal").text
    assert ("terminal", "terminal.md") in ours.section("Channels").links


def test_an_action_says_who_dispatches_it_and_since_when(ours):
    assert "Dispatched by: host · Since 0.1.0" in ours.section("terminal/data").text
    assert "Dispatched by: client or host" in ours.section("terminal/input").text


def test_a_command_shows_its_senders_params_result_and_errors(ours):
    section = ours.section("resourceList")
    assert "Sent by: client or host · Read-only" in section.text
    assert ["NotFound", "-32008", "When it is missing."] in section.rows
    assert {"uri", "entries"} <= {row[0] for row in section.rows}


def test_fields_link_to_their_types_and_types_to_their_users(ours):
    assert ("TerminalClaim", "#terminalclaim") in ours.section("TerminalState").links
    assert ("terminal/claimed", "#terminalclaimed") in ours.section("TerminalClaim").links
    assert ("RootState", "root.md#rootstate") in ours.section("TerminalInfo").links


def test_a_second_tag_is_shown_beside_the_first(ours):
    tags = {row[1]: row[0] for row in ours.section("StateAction").rows}
    assert tags["ChatToolCallDeniedAction"] == '"chat/toolCallConfirmed", approved false'
