from clang_dsl.apps.cli import main

main()
