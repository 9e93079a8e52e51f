import subprocess
from pathlib import Path

import pytest

from generator import starter
from generator.basics.paths import bundled_course
from generator.exports.deploy import public_address


def git(line):
    return subprocess.run(["git", *line.split()], check=True, capture_output=True, text=True).stdout


@pytest.fixture
def repository(run, tmp_path, monkeypatch):
    """A course in a clone of a bare repository."""
    for role in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{role}_NAME", "T")
        monkeypatch.setenv(f"GIT_{role}_EMAIL", "t@example.org")
    git("init --bare remote.git")
    git("clone remote.git mine")
    monkeypatch.chdir("mine")
    Path("content").mkdir()
    Path("content/old.md").write_text("# Old")
    return f"--git-dir {tmp_path / 'remote.git'}"


def test_deploy_replaces_the_site_and_keeps_a_cname_that_was_set_elsewhere(run, repository):
    run("deploy")
    assert {".nojekyll", "old.html"} <= set(
        git(f"{repository} ls-tree --name-only gh-pages").split()
    )
    git("clone -b gh-pages ../remote.git ../theirs")
    Path("../theirs/CNAME").write_text("tokens.example.org")
    for line in ("add CNAME", "commit -m Domain", "push"):
        git(f"-C ../theirs {line}")

    Path("content/old.md").rename("content/new.md")
    assert "https://tokens.example.org/" in run("deploy").stdout
    names = git(f"{repository} ls-tree --name-only gh-pages").split()
    assert "new.html" in names
    assert "old.html" not in names
    assert git(f"{repository} show gh-pages:CNAME") == "tokens.example.org\n"
    assert git("status --short").split() == ["??", "content/"]


def test_deploy_pushes_nothing_broken_and_names_what_is_missing(run, repository):
    assert "there is no remote 'other'" in run("deploy --remote other", code=1).stderr
    Path("content/old.md").write_text("[a](nowhere.md)")
    assert "old.md:1" in run("deploy", code=1).stderr
    assert git(f"{repository} branch") == ""


def test_deploy_reads_a_cname_as_it_reads_the_courses_other_files(run, repository, tmp_path):
    Path("content/CNAME").write_text("tokens.example.org\r\n", encoding="utf-16")
    assert "https://tokens.example.org/" in run("deploy").stdout
    assert git(f"{repository} show gh-pages:CNAME") == "tokens.example.org\n"
    Path("content/CNAME").rename(tmp_path / "elsewhere")
    Path("content/CNAME").symlink_to(tmp_path / "elsewhere")
    assert "CNAME is outside the content folder" in run("deploy", code=1).stderr


def test_new_says_when_the_workflow_has_nothing_to_install(run, monkeypatch):
    monkeypatch.setattr(starter, "_requirement", lambda: None)
    assert "bpe-explainer deploy" in run("new mine").stderr


@pytest.mark.parametrize(
    "remote", ["git@github.com:a/b.git", "https://me:secret@github.com/a/b.git"]
)
def test_a_workflows_address_is_public(remote):
    assert public_address(remote) == "https://github.com/a/b.git"


QUICK = ("why-tokens", "teachers")


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(file.stem, marks=[pytest.mark.extended] * (file.stem not in QUICK))
        for file in sorted(bundled_course().glob("*.md"))
    ],
)
def test_a_copied_lesson_builds_alone(run, name):
    run(f"new . --lesson {name}")
    run("check --strict")
