from graphcat.cli.main import main

main()
