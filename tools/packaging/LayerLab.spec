"""What PyInstaller puts in the app. tools/bundle.py runs this."""

import re
import runpy
import sys
from pathlib import Path

HERE = Path(SPECPATH)
ROOT = HERE.parents[1]
sys.path.insert(0, str(ROOT))

from core import VERSION
from core.data.pretrained.weights_file import FILE_NAME
from core.i18n import LANGUAGES

ICON = None if sys.platform == "linux" else str(ROOT / "resources" / "icons" / "app.ico")
# Something that we use can import each of these, but never does in LayerLab.
UNUSED_MODULES = [
    # The app carries the pretrained network, so it never downloads it.
    *("huggingface_hub", "hf_xet", "yaml"),
    # Only TensorFlow's debugger and its remote calls use this.
    "grpc",
    *("clang", "jeepney", "xlsxwriter", "pip", "pkg_resources", "setuptools", "wheel", "_distutils_hack"),
    *("tkinter", "readline", "sqlite3", "curses", "lib2to3", "pydoc_data"),
    *("PySide6.QtDBus", "PySide6.QtUiTools", "pyqtgraph.examples", "pyqtgraph.opengl"),
]
# Every Linux desktop has these, and its C library, fonts and graphics drivers need its own versions.
DESKTOP_LIBRARIES = [
    *(r"stdc\+\+", "gcc_s", "mvec", "z", "zstd", "X11", "X11-xcb", "Xau", "Xdmcp", "bsd", "md"),
    *("fontconfig", "freetype", "expat", "png16", "brotlicommon", "brotlidec", "glib-2.0", "pcre2-8"),
    *("dbus-1", "systemd", "cap", "gcrypt", "gpg-error", "lz4"),
]
UNUSED_FILES = re.compile(
    rf"""
    PySide6/.*translations/(?!qtbase_({"|".join(LANGUAGES)})\.qm)
    | .*\.(pyi|h|inc|lib)$
    | tensorflow/compiler/mlir/stablehlo/
    | tensorflow/compiler/tf2xla/ops/_xla_ops\.so  # The main library has these operations too.
    | lib({"|".join(DESKTOP_LIBRARIES)})\.so
    """,
    re.VERBOSE,
)


def kept(entries):
    return [
        (name, source, kind)
        for name, source, kind in entries
        if not UNUSED_FILES.match(Path(name).as_posix())
        # USB sticks cannot hold links, and on Linux the libraries find each other without them.
        and not (kind == "SYMLINK" and sys.platform == "linux")
    ]


def own_modules():
    """All of them, however they come to be imported."""
    files = sorted(file for package in ("core", "gui") for file in (ROOT / package).rglob("*.py"))
    return [
        ".".join(file.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__") for file in files
    ]


def resources():
    """With the manual, which Help opens. Only the README shows an animation."""
    files = (file for name in ("resources", "docs") for file in (ROOT / name).rglob("*") if file.is_file())
    return [
        (str(file.relative_to(ROOT)), str(file), "DATA")
        for file in files
        if file.suffix not in (".py", ".pyc", ".gif")
    ]


def program(name, console):
    return EXE(
        modules, found.scripts, exclude_binaries=True, name=name, console=console, icon=ICON, upx=False
    )


found = Analysis(
    [str(ROOT / "main.py")],
    pathex=[str(ROOT)],
    hiddenimports=own_modules(),
    excludes=UNUSED_MODULES,
    # An exported model comes with copies of some of these source files.
    module_collection_mode={"core": "pyz+py"},
    runtime_hooks=[str(HERE / "at_start.py")],
)
modules = PYZ(found.pure)
programs = [program("LayerLab", console=sys.platform == "linux")]
if sys.platform == "win32":
    # There, a program without a console can print nothing, and the prompt does not wait for it.
    programs.append(program("LayerLab-console", console=True))

binaries = kept(found.binaries)
licences = Path(workpath, "licences")
sources = {Path(source) for _name, source, _kind in (*found.pure, *binaries) if source}
runpy.run_path(str(HERE / "notices.py"))["write"](licences, sources)
# Added after the analysis, so that a change to a resource does not repeat it.
model = (f"resources/models/{FILE_NAME}", str(ROOT / "build" / "pretrained" / "models" / FILE_NAME), "DATA")
extras = [*resources(), model, *Tree(str(licences), prefix="licences")]
folder = COLLECT(*programs, binaries, kept(found.datas), extras, name="LayerLab", upx=False)

if sys.platform == "darwin":
    PROJECT_TYPE = "org.layerlab.project"
    BUNDLE(
        folder,
        name="LayerLab.app",
        icon=ICON,
        bundle_identifier="org.layerlab.LayerLab",
        version=VERSION,
        info_plist={
            "CFBundleLocalizations": list(LANGUAGES),
            "NSCameraUsageDescription": "LayerLab learns from the photos that you record. They stay in your project.",
            "CFBundleDocumentTypes": [
                {"CFBundleTypeRole": "Editor", "LSHandlerRank": "Owner", "LSItemContentTypes": [PROJECT_TYPE]}
            ],
            "UTExportedTypeDeclarations": [
                {
                    "UTTypeIdentifier": PROJECT_TYPE,
                    "UTTypeDescription": "LayerLab project",
                    "UTTypeConformsTo": ["public.data"],
                    "UTTypeTagSpecification": {"public.filename-extension": ["layerlab"]},
                }
            ],
        },
    )
