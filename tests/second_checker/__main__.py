"""python tests/second_checker PATH...: checks certificates, and the folders of them."""

import argparse
import sys
from pathlib import Path


def main():
    from second_checker import check_file

    parser = argparse.ArgumentParser(prog="second_checker", description="Check certificates.")
    parser.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="a file or a folder")
    paths = parser.parse_args().paths
    files = [
        f for path in paths for f in (sorted(path.rglob("*.json")) if path.is_dir() else [path])
    ]
    if not files:
        parser.error("no certificate was found")
    rejected = 0
    for file in files:
        if not (result := check_file(file)).accepted:
            rejected += 1
            print(
                f"{'gave up on' if result.gave_up else 'rejected'} {file}: {result.reason}",
                flush=True,
            )
    print(f"{len(files) - rejected} accepted, {rejected} rejected")
    return 1 if rejected else 0


if __name__ == "__main__":
    sys.path[0] = str(Path(__file__).resolve().parents[1])
    sys.exit(main())
