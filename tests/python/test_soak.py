"""A short soak, for all but its timing. `./dev soak` runs a long one."""

import unittest

from soak import soak


class SoakTest(unittest.TestCase):
    def test_memory_is_bounded_and_the_world_always_reopens_whole(self) -> None:
        report = soak(12, 3, 7, True, ["--memory-mib=32", "--checkpoint-seconds=2"])
        self.assertGreater(report.replies["answered"], 20)
        self.assertGreater(len(report.marks), 0)
        self.assertEqual(report.lost_marks, 0)
        self.assertLess(report.peak_mib, 300)
