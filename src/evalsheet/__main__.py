from evalsheet.cli import app

app(prog_name="evalsheet")
