"""The content of every lesson, and every exercise under a name such as `01-stripped`."""

from sparknames.course import lessons

CONTENT_BY_LESSON = {number: lessons.load_content(number) for number in lessons.get_numbers()}
EXERCISES = {
    f"{number:02}-{key}": exercise
    for number, content in CONTENT_BY_LESSON.items()
    for key, exercise in content.exercises.items()
}
