from geopipe.cli import main

main()
