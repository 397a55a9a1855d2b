"""Runs one module of end-to-end tests for ctest, so that a skip never looks like a pass."""

import sys
import unittest

ALL_SKIPPED = 77  # SKIP_RETURN_CODE in tests/CMakeLists.txt


class Result(unittest.TextTestResult):
    passed = 0

    def addSuccess(self, test):
        super().addSuccess(test)
        self.passed += 1


def main(module):
    suite = unittest.defaultTestLoader.loadTestsFromModule(module)
    result = unittest.TextTestRunner(verbosity=2, resultclass=Result).run(suite)
    for test, reason in result.skipped:
        print(f"SKIPPED {test.id()}: {reason}")  # scripts/test lists these lines
    if not result.wasSuccessful():
        return 1
    if result.passed:
        return 0
    return ALL_SKIPPED if result.skipped else "there are no tests in this module"


if __name__ == "__main__":
    sys.exit(main(__import__(sys.argv[1])))
