"""OpenACC's data rules in a normal run, where the device has its own memory; and the choice of that device."""

from command_test import INPUTS, CommandTest, main, place_of
from harness import CASES, Outcome

SOURCE = INPUTS / "openacc" / "separate_memory.c"
NO_GPU = {"CUDA_VISIBLE_DEVICES": "", "DVMH_DEVICE": "auto"}


class SeparateMemory(CommandTest):
    sources = [SOURCE]
    flags = ["-O1", "-fopenacc"]

    def test_data_moves_only_where_the_rules_say(self) -> None:
        self.assertEqual(self.shell.call("./separate_memory").exits(0).out, "done\n")

    def test_absent_data_stops_the_run_with_the_variable_and_the_line(self) -> None:
        for mistake, words in {
            "absent": ["'a[0:40]' is not present"],
            "default": ["'a' is not present", "default(present)"],
            "partial": ["'a[5:10]' is only partly present", "40 of its 80 bytes", place_of(SOURCE, "// first part")],
            "update": ["'a[2:3]' is not present"],
            "shallow": ["a pointer in 'lists' leads to data that is not present"],
        }.items():
            with self.subTest(mistake):
                outcome = self.shell.call("./separate_memory", mistake)
                self.assert_stops_with_one_message(outcome, place_of(SOURCE, f"// {mistake}"), *words)
        self.assert_stops_with_one_message(
            self.shell.call("./separate_memory", "call"), "acc_update_self", "not present"
        )

    def test_with_shared_memory_all_data_is_present(self) -> None:
        self.assertEqual(self.shell.call("./separate_memory", "absent", **NO_GPU).exits(0).out, "host\n")

    def test_the_variables_of_openacc_choose_the_device_unless_ours_does(self) -> None:
        def run(**settings: str) -> Outcome:
            return self.shell.call("./separate_memory", "nothing", **settings)

        self.assertEqual(run(ACC_DEVICE_TYPE="host", DVMH_DEVICE="auto").exits(0).out, "host\n")
        self.assertEqual(run(ACC_DEVICE_TYPE="host", ACC_DEVICE_NUM="1").exits(0).out, "device\n")
        self.assert_stops_with_one_message(run(ACC_DEVICE_TYPE="NVIDIA", **NO_GPU), "ACC_DEVICE_TYPE", "GPU")
        self.assert_stops_with_one_message(run(ACC_DEVICE_TYPE="fpga"), "ACC_DEVICE_TYPE", "fpga")
        self.assert_stops_with_one_message(run(ACC_DEVICE_NUM="-1"), "ACC_DEVICE_NUM", "expected")

    def test_the_statistics_name_directives_and_calls(self) -> None:
        self.shell.dvm("run", "./separate_memory").exits(0)
        text = self.shell.dvm("pa", "--full", "sts.gz+").exits(0).out
        for words in ("enter data at", "exit data at", "call of acc_wait_any", "for data clauses", "host, for update"):
            self.assertIn(words, text)

    def test_an_array_cannot_serve_both_dialects(self) -> None:
        loop = "for (int i = 0; i < 8; i++) a[i] = i;"
        self.write("old.c", f"void old(double *a) {{\n#pragma dvm region\n{{\n#pragma dvm parallel(1)\n{loop}\n}}\n}}\n")
        self.write(
            "both.c",
            "double a[8];\nvoid old(double *);\nint main(int argc, char **argv) {\nif (argc > 1) old(a);\n"
            "#pragma acc enter data copyin(a)\nold(a);\n}\n",
        )
        self.shell.dvm("c", "-fopenacc", "both.c", "old.c", "-o", "both").exits(0)
        for arguments in ([], ["old first"]):
            self.assert_stops_with_one_message(self.shell.call("./both", *arguments), "'a'", "both DVMH and OpenACC")

    def test_a_library_gets_our_functions_in_a_program_that_has_libgomp(self) -> None:
        self.write(
            "part.c",
            "#include <openacc.h>\ndouble a[8];\nint part(void) {\nint before = acc_is_present(a, 8);\n"
            "#pragma acc enter data copyin(a)\nreturn 10 * before + acc_is_present(a, 8);\n}\n",
        )
        self.write(
            "main.c",
            "#include <omp.h>\n#include <stdio.h>\nint part(void);\n"
            'int main(void) { printf("%d\\n", part() * omp_get_num_threads()); }\n',
        )
        self.shell.dvm("c", "-fopenacc", "-shared", "-fPIC", "part.c", "-o", "libpart.so").exits(0)
        self.shell.call("gcc", "-fopenmp", "main.c", "./libpart.so", "-o", "main").exits(0)
        self.assertEqual(self.shell.call("./main").exits(0).out, "1\n")


class Fixes(CommandTest):
    sources = [CASES / "faults" / "openacc" / "data_values.c"]
    flags = ["-O0", "-fopenacc"]

    def test_the_fallback_gives_a_bare_pointer_the_length_that_its_caller_maps(self) -> None:
        self.assertIn("update self(to[0:n])", self.shell.call("./data_values", DVMH_COMPARE_DEBUG="1").exits(1).err)


if __name__ == "__main__":
    main()
