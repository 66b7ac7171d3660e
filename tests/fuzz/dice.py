"""Random choices that a fuzzer can steer."""

import random


class Dice(random.Random):
    """Reads each choice from the next bytes. When they run out, every choice is the first."""

    def __init__(self, data):
        super().__init__(0)
        self._data = data
        self._offset = 0

    def getrandbits(self, count):
        start = self._offset
        self._offset += (count + 7) // 8
        return int.from_bytes(self._data[start : self._offset], "little") % (1 << count)

    def random(self):
        return self.getrandbits(8) / 256


def damage(text, dice, splinters):
    """The text after a few slips: a piece cut out, repeated, or replaced with a splinter."""
    for _ in range(dice.randint(1, 3)):
        start = dice.randint(0, len(text))
        end = start + dice.choice((0, 1, 2, 5, 20))
        filling = dice.choice(("", text[start:end] * 2, dice.choice(splinters)))
        text = text[:start] + filling + text[end:]
    return text
