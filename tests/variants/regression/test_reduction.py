from argv.generate.codebase import ListedFile
from argv.sources.directories import read_local_project
from argv.sources.versions import SourceVersion, VersionReader
from argv.variants.regression.reduction import ProjectReducer

SOURCES = {
    "Entry": """import static p.Imported.imported; import java.util.List; import java.util.Set;
      class Entry extends Base {
        static int entry(List<String> list) { /* text */ return Helper.<String>generic() + list.size(); }
        static void unreachable(Set<String> set) { Helper.size(); }
        public String toString() { Runnable r = Helper::referenced; return inherited() + imported(); }
      }""",
    "Helper": """class Helper {
        static <T> int generic() { return indirect(); } static int indirect() { return 0; }
        static void referenced() {} static int size() { return 0; } }""",
    "Base": 'class Base { static String inherited() { return "//"; } static void unreachable() {} }',
    "Imported": "class Imported { static int imported() { return 0; } }",
}


def test_only_unreachable_static_methods_and_their_imports_are_removed(tmp_path):
    for name, text in SOURCES.items():
        (tmp_path / f"{name}.java").write_text(text)
    listing = [ListedFile(f"{name}.java", (f"p.{name}",), ()) for name in SOURCES if name != "Entry"]
    reader = VersionReader(SourceVersion(read_local_project(tmp_path)))
    reducer = ProjectReducer(reader, listing, "Entry.java", ["entry"])
    text = "".join(reducer.read_reduced_text(f"{name}.java") for name in SOURCES)
    retained = ("int generic", "int indirect", "void referenced", "String inherited", "int imported", '"//"')
    assert [code for code in (*retained, "util.List") if code not in text] == []
    assert [code for code in ("unreachable", "int size", "util.Set", "text") if code in text] == []
