"""A first exercise with bits (chapter 13)."""


def bit_field(number: int, start: int, width: int) -> int:
    """The value of `width` bits of a number, of which the lowest is bit `start`.

    >>> bin(bit_field(0b1101_0110, 4, 3))
    '0b101'
    """
    return (number >> start) & ((1 << width) - 1)
