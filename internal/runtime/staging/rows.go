package staging

// rows is a block of memory: rows of some width whose starts are pitch bytes apart.
type rows struct {
	bytes []byte
	pitch int
}

// copyRows copies count rows of the given width, on the threads of the pool's team.
func (p *Pool) copyRows(dst, src rows, count, width int) {
	total, pieceSize := count*width, p.settings.PieceSize
	p.settings.Team.Run((total+pieceSize-1)/pieceSize, func(piece int) {
		for from, end := piece*pieceSize, min((piece+1)*pieceSize, total); from < end; {
			row, at := from/width, from%width
			from += copy(dst.bytes[row*dst.pitch+at:][:min(width-at, end-from)], src.bytes[row*src.pitch+at:])
		}
	})
}
