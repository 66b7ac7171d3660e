"""Whom a change breaks."""

import pytest

from tests.comparison.pairs import BOTH, CLIENTS, HOSTS, brief, edit

PROTOCOL = """
interface ClientMethods {
  get: {params: Ask; result: Answer}
  dispatch: {params: {action: Action}}
}
interface HostMethods {
  confirm: {params: Question; result: Reply}
  action: {params: {action: Action}}
}
interface Base {id: string; $Base}
interface Ask extends Base {shared: Shared; inner: Inner; $Ask}
interface Inner {$Inner}
interface Answer {shared: Shared; $Answer}
interface Shared {$Shared}
interface Question {$Question}
interface Reply {$Reply}
interface Unused {$Unused}
"""
ACTIONS = """
/** @clientDispatchable */
interface Typed {type: 'typed'; $Typed}
interface Streamed {type: 'streamed'; chunk: Chunk; $Streamed}
interface Chunk {$Chunk}
type Action = Typed | Streamed
type HostAction = Streamed | {type: 'other'}
"""
SENDERS = {
    "Ask": CLIENTS,
    "Base": CLIENTS,
    "Inner": CLIENTS,
    "Reply": CLIENTS,
    "Answer": HOSTS,
    "Question": HOSTS,
    "Streamed": HOSTS,
    "Chunk": HOSTS,
    "Shared": BOTH,
    "Typed": BOTH,
    "Unused": BOTH,
}
READERS = {CLIENTS: HOSTS, HOSTS: CLIENTS, BOTH: BOTH}


def changed(source, name, change):
    return edit(_cleared(source.replace(f"${name}", change)))


def _cleared(text):
    for name in SENDERS:
        text = text.replace(f"${name}", "")
    return text


@pytest.mark.parametrize("name", SENDERS)
def test_narrowing_breaks_old_senders_and_widening_old_readers(diff, name):
    old, new = changed(PROTOCOL + ACTIONS, name, "x«?→»: string")
    assert [each.victims for each in diff(old, new)] == [SENDERS[name]]
    assert [each.victims for each in diff(new, old)] == [READERS[SENDERS[name]]]


@pytest.mark.parametrize("name", ["Typed", "Streamed", "Chunk"])
def test_actions_have_a_direction_without_method_maps(diff, name):
    [found] = diff(*changed(ACTIONS, name, "«→x: string»"))
    assert found.victims == SENDERS[name]


@pytest.mark.parametrize(
    ("name", "victims"), [("Ask", CLIENTS), ("Question", HOSTS), ("Typed", CLIENTS), ("Answer", "")]
)
def test_an_ignored_option_breaks_whoever_asks(diff, name, victims):
    [found] = diff(*changed(PROTOCOL + ACTIONS, name, "«x?: string→»"))
    assert found.victims == victims


def test_a_new_host_action_in_a_closed_union_breaks_only_clients(diff):
    closed = ACTIONS.replace("type Action =", "/** @exhaustive */ type Action = «→{type: 'z'} |»")
    [found] = diff(*edit(_cleared(PROTOCOL + closed)))
    assert (found.rule.id, found.victims) == ("closed-union-member-added", CLIENTS)


def test_error_data_comes_from_whoever_answers(diff):
    [found] = diff(
        *edit("""
        interface Methods {get: {params: {}; result: null}}
        const ErrorCodes = {Gone: -1} as const
        interface Data {[ErrorCodes.Gone]: Why}
        interface Why {«→reason: string»}
        """)
    )
    assert (found.site.name, found.victims) == ("Why.reason", HOSTS)


def test_messages_derived_from_a_method_map_are_not_reported_again(diff):
    template = """
    interface Methods {
      «→put: {params: {z: 1}; result: {z: 1}}»
      get: {params: {x: 1}; result: {a: string; «→b: 1»}}
      list: {params: {y: 1}; result: string[]}
    }
    type Name = keyof Methods
    type Request = {[M in Name]: {id: number; method: M; params: Methods[M]['params']}}[Name]
    type Response = {[M in Name]: {id: number; result: Methods[M]['result']}}[Name]
    """
    assert brief(diff(*edit(template))) == ["method-added put", "required-field-added get.result.b"]


def test_the_only_dispatchable_action_loses_its_tag(diff):
    old, new = edit(
        _cleared(ACTIONS).replace("/** @clientDispatchable */", "«/** @clientDispatchable */→»")
    )
    assert [(f.rule.id, f.victims) for f in diff(old, new)] == [("action-made-host-only", CLIENTS)]
    assert brief(diff(new, old)) == ["action-made-dispatchable Typed"]
