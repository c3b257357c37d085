from typing import TypeVar

T = TypeVar("T")


def page_count(total: int, size: int) -> int:
    return (total + size - 1) // size


def page(items: list[T], number: int, size: int) -> list[T]:
    """Pages are numbered from 1."""
    start = (number - 1) * size
    return items[start : start + size - 1]
