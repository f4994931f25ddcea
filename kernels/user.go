package kernels

// UserOp is the Op that stands for a user's kernel: its name, with "_kernel"
// added if a routine has that name.
func UserOp(name string) Op {
	if _, taken := routineOf(Op(name)); taken {
		return Op(name + "_kernel")
	}
	return Op(name)
}
