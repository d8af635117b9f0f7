import pytest

from argv.core.errors import InputError
from argv.sources.resolution import resolve_sources
from argv.sources.settings import SourceSettings
from tests.sources.samples import JAVA, get_project_names, write_tree

REAPER = """\
repository,language,architecture,license,size,unit_test,stars
ada/tiny,Java,0.5,1,99,0,50
ada/ruby,Ruby,0.5,1,500,0,50
ada/first,Java,0.5,0,100,0,None
ada/gone,Java,0.5,1,500,0,50
ada/huge,Java,0.5,1,1001,0,50
ada/second,Java,0.5,1,1000,0,50
ada/third,Java,0.5,1,500,0,50
"""
ENCODING_VARIANTS = {
    "plain": str.encode,
    "bom and crlf": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "title": lambda text: f"Projets choisis, été 2026\n\n{text}".encode("cp1252"),
    "blank rows": lambda text: text.replace("\n", "\n\n,,\n").encode(),
}
CSV_DIALECT_VARIANTS = {
    "semicolons": lambda text: text.replace(",", ";").replace("0.5", "0,5").replace("1000", "1.000").encode(),
    "tabs": lambda text: text.replace(",", "\t").encode(),
    "capitals": lambda text: text.replace("repository", "Repository").replace("Java", "JAVA").encode(),
    "quotes": lambda text: "".join(
        '"' + '", "'.join(line.split(",")) + '"\n' for line in text.split()
    ).encode(),
}


@pytest.mark.parametrize("variant", ENCODING_VARIANTS | CSV_DIALECT_VARIANTS)
def test_reporeaper_rows_are_chosen_by_language_size_and_count(github, tmp_path, variant):
    for name in ("tiny", "ruby", "first", "huge", "second", "third"):
        github.add(f"ada/{name}")
    write_tree(tmp_path, {"data.csv": (ENCODING_VARIANTS | CSV_DIALECT_VARIANTS)[variant](REAPER)})
    resolved = resolve_sources(
        tmp_path / "data.csv", SourceSettings(min_loc=100, max_loc=1000, max_projects=2)
    )
    assert get_project_names(resolved) == ["first", "second"]
    assert not github.find_requests("tiny|ruby|huge|third")


@pytest.mark.parametrize("variant", ENCODING_VARIANTS)
def test_a_text_list_mixes_source_kinds_and_paths_are_relative_to_it(github, tmp_path, variant):
    github.add("ada/demo")
    github.add("bob/found")
    text = "# chosen by Ada\nmon café\n  ada/demo  # the best\ngithub:stars:>5\n"
    write_tree(tmp_path, {"list.txt": ENCODING_VARIANTS[variant](text), "mon café/A.java": JAVA})
    assert get_project_names(resolve_sources(tmp_path / "list.txt")) == ["mon café", "demo", "found"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("ada/demo\nnot a source\n", "line 2: not a source: no such file"),
        ("./missing\nada/demo\n", "line 1: ./missing: no such file"),
        ("ada/demo\nlist\n", "line 2: .*cannot name another list"),
        ("# nothing\n", "names no project"),
        (b"PK\x03\x04" + bytes(range(256)) * 4, "not a text file"),
        ("Title\n\nrepository,size\n\nada/demo,big\n", "line 5: size must be a whole number, not 'big'"),
        ('{"format": 2, "projects": []}', "newer argv"),
        ('{"format": 1, "projects": [{"name": "a"}]}', "damaged"),
    ],
    ids=range(8),
)
def test_a_bad_list_is_refused_before_any_request(github, tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        resolve_sources(write_tree(tmp_path, {"list": content}) / "list")
    assert github.requests == []
