"""Questions to the user, and whether an answer fits its question."""

import asyncio
import uuid
from collections.abc import Sequence
from typing import TypeAlias

import ahp_types as ahp
from ahp_host._parts import find_request
from ahp_host._run import Run

Answer: TypeAlias = str | bool | int | float | list[str]
"""A text, a truth value, a number, the id of an option, or several such ids."""


async def ask(
    run: Run, questions: Sequence[ahp.ChatInputQuestion], message: str | None
) -> dict[str, Answer] | None:
    by_id = {each.id: each for each in questions if not isinstance(each, ahp.UnknownVariant)}
    if len(by_id) != len(questions):
        raise ValueError("each question needs a known kind and an id of its own")
    request = ahp.ChatInputRequest(id=str(uuid.uuid4()), message=message, questions=[*questions])

    def current() -> ahp.InputRequestResponsePart:
        part = find_request(run.state, request.id)
        assert part is not None
        return part

    run.publish(ahp.ChatInputRequestedAction(request=request))
    try:
        await run.wait_until(lambda: current().response)
    except asyncio.CancelledError:
        if not run.is_over and current().response is None:
            withdrawn = ahp.ChatInputResponseKind.CANCEL
            run.publish(ahp.ChatInputCompletedAction(request_id=request.id, response=withdrawn))
        raise
    if current().response != ahp.ChatInputResponseKind.ACCEPT:
        return None
    answers = current().request.answers or {}
    values = {key: value_of(question, answers.get(key)) for key, question in by_id.items()}
    return {key: value for key, value in values.items() if value is not None}


def value_of(question: ahp.ChatInputQuestion, answer: ahp.ChatInputAnswer | None) -> Answer | None:
    """`None` for no answer. Raises `ValueError` for one that the question does not allow."""
    if not isinstance(answer, ahp.ChatInputAnswered):
        return None
    match question, answer.value:
        case ahp.ChatInputTextQuestion() as asked, ahp.ChatInputTextAnswerValue(value=text):
            _check_range(len(text), asked.min, asked.max)
            return text
        case ahp.ChatInputBooleanQuestion(), ahp.ChatInputBooleanAnswerValue(value=flag):
            return flag
        case ahp.ChatInputNumberQuestion() as asked, ahp.ChatInputNumberAnswerValue(value=number):
            _check_range(number, asked.min, asked.max)
            if asked.kind == ahp.ChatInputQuestionKind.NUMBER:
                return number
            if number != int(number):
                raise ValueError("it must be a whole number")
            return int(number)
        case ahp.ChatInputSingleSelectQuestion() as asked, ahp.ChatInputTextAnswerValue(value=text):
            return _choices(asked, [text])[0]
        case (
            ahp.ChatInputSingleSelectQuestion() as asked,
            ahp.ChatInputSelectedAnswerValue() as one,
        ):
            return _choices(asked, one.freeform_values or [one.value])[0]
        case (
            ahp.ChatInputMultiSelectQuestion() as asked,
            ahp.ChatInputSelectedManyAnswerValue() as many,
        ):
            picked = _choices(asked, [*many.value, *(many.freeform_values or ())])
            _check_range(len(picked), asked.min, asked.max)
            return picked
    raise ValueError("it is of another kind than the question")


def _check_range(amount: float, least: float | None, most: float | None) -> None:
    if least is not None and amount < least:
        raise ValueError(f"the minimum is {least}")
    if most is not None and amount > most:
        raise ValueError(f"the maximum is {most}")


def _choices(
    question: ahp.ChatInputSingleSelectQuestion | ahp.ChatInputMultiSelectQuestion, given: list[str]
) -> list[str]:
    if not question.allow_freeform_input and set(given) - {each.id for each in question.options}:
        raise ValueError("it is not one of the options")
    return given
