"""Lesson 15's challenge: two lists generated from a seed, and the grading of their join."""

from sparknames.course.challenge.exercise import JoinChallenge, draw

__all__ = ["JoinChallenge", "draw"]
