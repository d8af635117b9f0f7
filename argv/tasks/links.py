"""Links to the code that a task was made from."""

import posixpath
from urllib.parse import quote, urlsplit

_FILE_VIEWS = {"bitbucket.org": "src", "codeberg.org": "src/commit", "gitlab.com": "-/blob"}
_COMMIT_VIEWS = {"bitbucket.org": "commits", "gitlab.com": "-/commit"}


def build_file_url(url: str | None, commit: str | None, path: str, subdirectory: str = "") -> str | None:
    """Return the URL of `path` at `commit`, escaped for Markdown and HTML, or None for local code."""
    tree_url = _build_view_url(url, commit, _FILE_VIEWS, "blob")
    return tree_url and f"{tree_url}/{quote(posixpath.join(subdirectory, path))}"


def format_commit_link(url: str | None, commit: str) -> str:
    """Return the abbreviated `commit` as Markdown, with a link unless the code is local."""
    commit_url, text = _build_view_url(url, commit, _COMMIT_VIEWS, "commit"), quote(commit[:12])
    return f"[{text}]({commit_url})" if commit_url else text


def _build_view_url(
    url: str | None, commit: str | None, views_by_host: dict[str, str], default_view: str
) -> str | None:
    if not url or not commit or not url.startswith(("https://", "http://")):
        return None
    view = views_by_host.get(urlsplit(url).hostname or "", default_view)
    return f"{quote(url.rstrip('/'), safe=':/%')}/{view}/{quote(commit)}"
