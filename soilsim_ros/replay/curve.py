"""Keep a curve of any length in bounded memory, with its peaks."""

_MOST_SPANS = 2048

Point = tuple[float, float]  # a value, and its time


class Curve:
    """Time is cut into equal spans, and each keeps its lowest and highest point."""

    def __init__(self) -> None:
        self._span = 0.001  # seconds
        self._extremes: dict[int, list[Point]] = {}

    def add(self, time: float, value: float) -> None:
        self._keep((value, time))
        while len(self._extremes) > _MOST_SPANS:
            points = [point for pair in self._extremes.values() for point in pair]
            self._span, self._extremes = 2 * self._span, {}
            for point in points:
                self._keep(point)

    @property
    def peak(self) -> float:
        return max(value for _, (value, _) in self._extremes.values())

    def points(self) -> tuple[list[float], list[float]]:
        """Times and values."""
        points = sorted({(time, value) for pair in self._extremes.values() for value, time in pair})
        return [time for time, _ in points], [value for _, value in points]

    def _keep(self, point: Point) -> None:
        index = int(point[1] / self._span)
        if not (extremes := self._extremes.get(index)):
            self._extremes[index] = [point, point]
        elif point < extremes[0]:
            extremes[0] = point
        elif point > extremes[1]:
            extremes[1] = point
