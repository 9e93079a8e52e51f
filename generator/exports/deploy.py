"""Publishing a site as a commit on a repository's `gh-pages` branch."""

import re
import shutil
import subprocess
import tempfile
from collections.abc import Mapping
from contextlib import chdir
from pathlib import Path

import ghp_import

from bpe_core import BpeError

BRANCH = "gh-pages"


def git(*arguments: str, at: Path) -> str | None:
    """What it prints, or None if it fails."""
    try:
        done = subprocess.run(["git", *arguments], cwd=at, capture_output=True)
    except OSError:
        return None
    return None if done.returncode else done.stdout.decode(errors="replace").strip()


def public_address(remote: str) -> str | None:
    """A remote's https address, without any user or password."""
    found = re.fullmatch(r"(?:https://|ssh://)(?:[^@/]*@)?([^/]+)/(.+)|\w+@([^:/]+):(.+)", remote)
    return f"https://{found[1] or found[3]}/{found[2] or found[4]}" if found else None


class Target:
    """The branch to publish on, as the remote has it now. Its CNAME yields to `own_domain`."""

    def __init__(self, content: Path, remote: str, own_domain: str = "") -> None:
        if not shutil.which("git"):
            raise BpeError("deploy needs git, which is not installed")
        if not (root := git("rev-parse", "--show-toplevel", at=content)):
            raise BpeError(
                f"{content} is not in a git repository; run `git init`, and add a remote"
            )
        self._root, self._remote = Path(root), remote
        if not (url := self._git("remote", "get-url", "--", remote)):
            raise BpeError(f"there is no remote '{remote}'; run `git remote add {remote} ADDRESS`")
        if self._git("symbolic-ref", "--short", "HEAD") == BRANCH:
            raise BpeError(f"{BRANCH} is checked out, and deploy would replace it; switch branches")
        if not self._git("var", "GIT_COMMITTER_IDENT"):
            raise BpeError("git does not know who you are; set user.name and user.email")
        self._url, self._domain = url, own_domain
        heads = self._git("ls-remote", "--heads", remote, BRANCH)
        tracked = f"refs/remotes/{remote}/{BRANCH}"
        if heads is None or (heads and self._git("fetch", remote, f"+{BRANCH}:{tracked}") is None):
            raise BpeError(f"the remote '{remote}' cannot be reached; try `git fetch {remote}`")
        if heads and not own_domain:
            self._domain = self._git("show", f"{tracked}:CNAME") or ""

    def _git(self, *arguments: str) -> str | None:
        return git(*arguments, at=self._root)

    def address(self) -> str:
        """Where GitHub will show the site, or nothing if the remote is not there."""
        if self._domain:
            return f"https://{self._domain.split()[0]}/"
        pattern = r"https://github\.com/([^/]+)/(.+?)(?:\.git)?/?"
        if not (found := re.fullmatch(pattern, public_address(self._url) or "")):
            return ""
        host = f"{found[1].lower()}.github.io"
        return f"https://{host}/" + f"{found[2]}/" * (found[2].lower() != host)

    def publish(self, files: Mapping[str, bytes]) -> None:
        cname = {"CNAME": f"{self._domain}\n".encode()} if self._domain else {}
        source = self._git("rev-parse", "--short", "HEAD") or "the working tree"
        with tempfile.TemporaryDirectory() as folder, chdir(self._root):
            for path, data in {**files, **cname}.items():
                (Path(folder) / path).parent.mkdir(parents=True, exist_ok=True)
                (Path(folder) / path).write_bytes(data)
            try:
                ghp_import.ghp_import(
                    folder, mesg=f"Deploy {source}", remote=self._remote, branch=BRANCH, push=True
                )
            except (ghp_import.GhpError, subprocess.CalledProcessError):
                raise BpeError(
                    f"the site could not be pushed; `git push {self._remote} {BRANCH}` says why"
                ) from None
