"""PYTHONSTARTUP for the browser's kernel. It leaves no name among the student's own."""

if __name__ == "__main__":
    __import__("runpy").run_path(__file__.replace("startup.py", "kernel.py"), run_name="kernel")
