package families

import (
	"github.com/blastune/blastune/internal/plan"
	"github.com/blastune/blastune/kernels"
)

type teamsParams struct {
	WorkGroup int `values:"64,128,256,512,1024"`
	// Outputs is the number of teams in a work-group; each sums one output.
	Outputs int `values:"2,4,8,16,32,64,128,256"`
	Unroll  int `values:"2,4,8"`
}

// teamsMemory counts the elements that teams.cl keeps in local memory for a product.
func teamsMemory(group, outputs int) int { return 2*group + outputs }

// bandTeams multiplies by a band or a triangle on a GPU.
var bandTeams = Define(Spec[teamsParams]{
	Name: "band-teams", Version: 1, Op: kernels.Gbmv, Also: bandProducts, Fit: forGPUs,
	Needs: []Rule[teamsParams]{
		groupRule(func(p teamsParams) (int, int) { return p.WorkGroup, teamsMemory(p.WorkGroup, p.Outputs) }),
		{"the teams fit the work-group", func(_ Target, p teamsParams) bool { return p.Outputs <= p.WorkGroup }},
	},
	Wants: []Rule[teamsParams]{
		{"a team suits the width of the band", func(t Target, p teamsParams) bool {
			team, width := p.WorkGroup/p.Outputs, widthOf(t.Problem)
			return team <= width && team >= min(width/32, 8)
		}},
	},
	Starts: func(t Target) []teamsParams {
		// Rows are read best by whole wavefronts, and columns by many teams side by side.
		team := func(most int) int { return powerWithin(widthOf(t.Problem)/8, 1, most) }
		unroll := 8 / partsOf(t.Precision)
		starts := []teamsParams{
			{16 * team(64), 16, unroll}, {256, 256 / team(32), unroll}, {32 * team(32), 32, unroll},
			{128, 128 / team(64), unroll}, {512, 512 / team(32), 4}, {64, 64 / team(8), 4},
		}
		if sidesOf(t.Problem) == alongRows || team(64) < 16 {
			starts[0], starts[1] = starts[1], starts[0]
		}
		return starts
	},
	Plan: func(d kernels.Device, r plan.Request, p teamsParams) (plan.Plan, error) {
		return teamsFor(r, p).product(d, r), nil
	},
})

type solveTeamsParams struct {
	WorkGroup int `values:"64,128,256,512,1024"`
	Outputs   int `values:"8,16,32,64"`
	// Block is the size of the triangles that one work-group solves with.
	Block int `values:"64,128,256,512,1024"`
}

// solveTeams solves with a triangle on a GPU.
var solveTeams = Define(Spec[solveTeamsParams]{
	Name: "solve-teams", Version: 1, Op: kernels.Trsv, Also: bandSolves, Fit: forGPUs,
	Needs: []Rule[solveTeamsParams]{
		groupRule(func(p solveTeamsParams) (int, int) {
			return p.WorkGroup, teamsMemory(p.WorkGroup, p.Outputs) + p.Outputs*(p.Outputs+2)
		}),
	},
	Wants: []Rule[solveTeamsParams]{blockRule(func(p solveTeamsParams) int { return p.Block }, 256)},
	Starts: func(Target) []solveTeamsParams {
		return []solveTeamsParams{{512, 32, 256}, {256, 32, 128}, {1024, 64, 512}, {256, 16, 256}, {64, 16, 128}}
	},
	Plan: func(_ kernels.Device, r plan.Request, p solveTeamsParams) (plan.Plan, error) {
		return teamsFor(r, teamsParams{p.WorkGroup, p.Outputs, 8 / partsOf(r.Precision)}).solve(r, p.Block, true), nil
	},
})

type teamsSource struct {
	Arith  arith
	Params teamsParams
	Kernel string
}

func teamsFor(r plan.Request, p teamsParams) bandKernels {
	return bandKernels{
		group: p.WorkGroup,
		source: func(kernel string) plan.Source {
			return sourceOf("teams.cl", teamsSource{arith{Precision: r.Precision, Width: 1}, p, kernel})
		},
		block: func(int, int) int { return p.Outputs },
	}
}
