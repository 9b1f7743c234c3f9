"""The learner's first answer to each question, as a project records it for the teacher."""

from msgspec.structs import replace

from core.lessons.lesson import Lesson
from core.lessons.section import say
from core.runs.hand_in import HandIn, LessonAnswer, LessonResult


def _is_of(result: LessonResult, lesson: Lesson) -> bool:
    """Two teachers' files may share a name."""
    return result.name == lesson.name and result.title in lesson.title.values()


def first_answers(hand_in: HandIn, lesson: Lesson) -> dict[int, LessonAnswer]:
    """By the step's place, from 0, and in whatever language. One to a question since rewritten is void."""
    given = [answer for result in hand_in.lessons if _is_of(result, lesson) for answer in result.answers]
    return {
        place: answer
        for place, step in enumerate(lesson.steps)
        for answer in given
        if answer.step == place + 1 and answer.question in step.question.values()
    }


def with_answer(hand_in: HandIn, lesson: Lesson, place: int, choice: int) -> HandIn:
    """Unchanged if that question has been answered before."""
    answers, step = first_answers(hand_in, lesson), lesson.steps[place]
    if place in answers:
        return hand_in
    answers[place] = LessonAnswer(
        step=place + 1,
        question=say(step.question),
        answer=say(step.choices[choice]),
        is_right=choice == step.answer,
    )
    result = LessonResult(
        name=lesson.name,
        title=say(lesson.title),
        questions=lesson.questions,
        answers=tuple(answers[each] for each in sorted(answers)),
    )
    others = [each for each in hand_in.lessons if not _is_of(each, lesson)]
    return replace(hand_in, lessons=tuple(sorted([*others, result], key=lambda each: each.name)))
