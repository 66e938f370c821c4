from guiser.cli import main

main()
