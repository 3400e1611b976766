from facturas.cli import main

main(prog_name="facturas")
