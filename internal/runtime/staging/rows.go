package staging

// rows is a block of memory: rows of some width whose starts are pitch bytes apart.
type rows struct {
	bytes []byte
	pitch int
}

// Merge puts src into dst, which is as long. Several threads call it at once, for different parts of a transfer.
type Merge func(dst, src []byte)

func overwrite(dst, src []byte) { copy(dst, src) }

// mergeRows merges count rows of the given width, on the threads of the pool's team.
func (p *Pool) mergeRows(merge Merge, dst, src rows, count, width int) {
	total, pieceSize := count*width, p.settings.PieceSize
	p.settings.Team.Run((total+pieceSize-1)/pieceSize, func(piece int) {
		for from, end := piece*pieceSize, min((piece+1)*pieceSize, total); from < end; {
			row, at := from/width, from%width
			length := min(width-at, end-from)
			merge(dst.bytes[row*dst.pitch+at:][:length], src.bytes[row*src.pitch+at:][:length])
			from += length
		}
	})
}
