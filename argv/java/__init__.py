"""Java syntax, the compiler, the toolchain and the sandbox."""
