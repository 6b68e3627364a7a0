"""How long a grid of each point takes. That varies a thousandfold with the shares, so it is measured."""

from nightmare._survey.ledger import Ledger
from nightmare._survey.tasks import Task

GUESSED_CELL_SECONDS = 1e-9  # until a point has been timed
TRUSTED_CELLS = 1 << 21  # that a task may have before that; at the slowest points they take under a second
GROWTH = 8  # a point's next task has at most so many times the grids that have been timed, since a few may mislead


class Pace:
    """Estimates of the seconds that one thread needs, which improve as tasks finish."""

    def __init__(self, ledger: Ledger) -> None:
        study = ledger.study
        self._count = study.count
        self._guesses = [GUESSED_CELL_SECONDS * study.work(point, 1) for point in range(len(study.points))]
        self._timed_grids = [0] * len(study.points)
        self._timed_seconds = [0.0] * len(study.points)
        self._grids_left = [0] * len(study.points)
        for point, first, last in ledger.gaps():
            self._grids_left[point] += last - first
        self.seconds_timed = 0.0
        self.seconds_in_all = study.count * sum(self._guesses)
        self.seconds_left = sum(left * guess for left, guess in zip(self._grids_left, self._guesses, strict=True))

    def note(self, task: Task, seconds: float) -> None:
        self.seconds_timed += seconds
        self._count_in(task.point, -1)
        self._timed_grids[task.point] += task.count
        self._timed_seconds[task.point] += seconds
        self._grids_left[task.point] -= task.count
        self._count_in(task.point, +1)

    def grids_in(self, point: int, seconds: float) -> int:
        """How many grids make a task of about this length; at least one."""
        trusted = max(GROWTH * self._timed_grids[point], TRUSTED_CELLS * GUESSED_CELL_SECONDS / self._guesses[point])
        return max(1, int(min(trusted, seconds / self._grid_seconds(point))))

    def share_done(self) -> float:
        return min(1.0, max(0.0, 1 - self.seconds_left / self.seconds_in_all))

    def _grid_seconds(self, point: int) -> float:
        if not self._timed_seconds[point]:
            return self._guesses[point]
        return self._timed_seconds[point] / self._timed_grids[point]

    def _count_in(self, point: int, sign: int) -> None:
        self.seconds_in_all += sign * self._count * self._grid_seconds(point)
        self.seconds_left += sign * self._grids_left[point] * self._grid_seconds(point)
