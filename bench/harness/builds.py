"""How each program is built, into build/bench/. Each is built once a run."""

import os
import re
import shlex
import shutil
import tomllib
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from .system import BENCH, BUILD, ROOT, BenchError, install, run, shared_script

DRIVERS = BENCH / "drivers"
PREFIX = BUILD / "weft" / "prefix"


@dataclass(frozen=True)
class Program:
    command: list[str]
    env: dict[str, str] = field(default_factory=dict)
    version: str = ""  # Goes before what the program itself reports.


def compile_c(name: str, sources: list[Path], flags: list[str]) -> str:
    install("build-essential")
    program = BUILD / "bin" / name
    program.parent.mkdir(parents=True, exist_ok=True)
    common = ["-std=c11", "-D_GNU_SOURCE", "-O2", "-g", "-Wall", "-Wextra", "-pthread"]
    run("cc", *common, "-o", program, *sources, *flags)
    return str(program)


@cache
def tool(name: str) -> str:
    sources = [BENCH / "tools" / f"{name}.c"]
    if name != "stopwatch":
        sources.append(BENCH / "tools" / "listen.c")
    if name != "canned":
        return compile_c(name, sources, [])
    install("libnghttp2-dev", "libssl-dev")
    return compile_c(name, sources, ["-lnghttp2", "-lssl", "-lcrypto"])


def _c_driver(name: str, flags: list[str], *sources: str) -> list[str]:
    return [compile_c(name, [DRIVERS / "c" / each for each in (*sources, "workload.c")], flags)]


@cache
def weft_environment() -> dict[str, str]:
    """Installs weft, with its default flags, and returns the variables that find it."""
    shared_script("need_library_packages")
    shared_script("build_in", str(PREFIX.parent.relative_to(ROOT)))
    return {"PKG_CONFIG_PATH": f"{PREFIX}/lib/pkgconfig", "LD_LIBRARY_PATH": f"{PREFIX}/lib"}


@cache
def weft(name: str = "weft") -> Program:
    env = weft_environment()
    flags = run("pkg-config", "--cflags", "--libs", "weft", env=os.environ | env)
    return Program(_c_driver(name, shlex.split(flags), f"{name}.c", "weft_features.c"), env)


def weft_command() -> Program:
    return Program([f"{PREFIX}/bin/weft"], weft_environment())


def packaged(package: str, command: str) -> Program:
    install(package)
    return Program([f"/usr/bin/{command}"])


@cache
def _conda_libcurl() -> Path | None:
    """Where conda-forge's libcurl is, which is newer than the system's."""
    prefix = BUILD / "conda"
    if not (prefix / "lib" / "libcurl.so").exists():
        if not shutil.which("micromamba"):
            return None
        run("micromamba", "create", "-qy", "-p", prefix, "-c", "conda-forge", "libcurl")
    return prefix


@cache
def system_libcurl() -> Program:
    install("libcurl4-openssl-dev")
    return Program(_c_driver("libcurl-system", ["-lcurl"], "libcurl.c"), version="the system's")


def libcurl() -> Program:
    prefix = _conda_libcurl()
    if not prefix:
        return system_libcurl()
    flags = [f"-I{prefix}/include", f"-L{prefix}/lib", f"-Wl,-rpath,{prefix}/lib", "-lcurl"]
    return Program(_c_driver("libcurl", flags, "libcurl.c"), version="conda-forge's")


def rust(package: str, env: dict[str, str]) -> Program:
    """Builds bench-PACKAGE of the workspace in drivers/rust."""
    target = BUILD / "cargo"
    command = ["cargo", "build", "--release", "-p", f"bench-{package}", f"--target-dir={target}"]
    run(*command, cwd=DRIVERS / "rust", env=os.environ | env)
    return Program([f"{target}/release/bench-{package}"], env)


def rust_peer(name: str, *arguments: str) -> Program:
    install("build-essential", "pkg-config", "libssl-dev")
    command = rust(name, {}).command
    lock = tomllib.loads((DRIVERS / "rust" / "Cargo.lock").read_text())
    version = next(crate["version"] for crate in lock["package"] if crate["name"] == name)
    return Program([*command, *arguments], version=f"{version},")


def echo_server() -> str:
    """It is built with the tungstenite driver."""
    return str(Path(rust_peer("tungstenite").command[0]).with_name("echo"))


def go(package: str, env: dict[str, str]) -> Program:
    """Builds a main package of the module in drivers/go."""
    program = BUILD / "bin" / f"go-{package}"
    run("go", "build", "-o", program, f"./{package}", cwd=DRIVERS / "go", env=os.environ | env)
    return Program([str(program)], env)


def lua(script: str, env: dict[str, str]) -> Program:
    """Runs a script of drivers/lua. A LUA_PATH in `env` is searched as well."""
    install("luajit")
    path = f"{DRIVERS}/lua/?.lua;{env.get('LUA_PATH', '')};"
    return Program(["luajit", f"{DRIVERS}/lua/{script}.lua"], env | {"LUA_PATH": path})


def weft_lua() -> Program:
    install("libluajit-5.1-dev")
    env, source, directory = weft_environment(), ROOT / "bindings" / "lua", BUILD / "lua"
    flags = run("pkg-config", "--cflags", "luajit").strip()
    run("make", f"BUILD={directory}", f"LUA_CFLAGS={flags}", cwd=source, env=os.environ | env)
    paths = {"LUA_PATH": f"{source}/?.lua", "LUA_CPATH": f"{directory}/?.so"}
    return lua("weft_lua", env | paths)


def lua_curl() -> Program:
    install("lua-curl")
    prefix = _conda_libcurl()
    return lua("luacurl", {"LD_PRELOAD": f"{prefix}/lib/libcurl.so"} if prefix else {})


def _newest_jdk() -> Path:
    def feature_release(javac: Path) -> int:
        release = (javac.parent.parent / "release").read_text()
        return int(re.findall(r'JAVA_VERSION="(\d+)', release)[0])

    if not shutil.which("javac"):
        install("default-jdk-headless")
    found = [*Path("/usr/lib/jvm").glob("*/bin/javac")]
    found += [Path(javac).resolve() for javac in [shutil.which("javac")] if javac]
    if not found:
        raise BenchError("no JDK was found")
    return max(found, key=feature_release).parent


def okhttp() -> Program:
    jdk, source, directory = _newest_jdk(), DRIVERS / "okhttp", BUILD / "okhttp"
    pom, fetched = (source / "pom.xml").read_text(), directory / "pom.xml"
    if not fetched.exists() or fetched.read_text() != pom:
        if not shutil.which("mvn"):
            install("maven")
        shutil.rmtree(directory, ignore_errors=True)
        goal = ["dependency:copy-dependencies", f"-DoutputDirectory={directory}/lib"]
        run("mvn", "-q", "-B", *goal, cwd=source)
        fetched.write_text(pom)
    classes = f"{directory}:{directory}/lib/*"
    run(jdk / "javac", "-cp", classes, "-d", directory, *source.glob("*.java"))
    flags = ["-XX:+UseSerialGC", "-Xms256m", "-Xmn128m", "-XX:-UsePerfData"]
    return Program([f"{jdk}/java", *flags, "-cp", classes, "OkHttpDriver"])
