package engine

import "github.com/btgen/btgen/runtime/bt"

// suspect is an answer that has changed while it was remembered. It is an error unless a signal comes when the tick ends.
type suspect struct {
	leafError
	flags   *uint8
	doubted uint8 // the bit in flags that such a signal clears
}

// Missed notes that an audit has found another answer than the one that is remembered.
func (r *Run) Missed(node int, agent any, flags *uint8, doubted uint8) {
	r.log().suspects = append(r.log().suspects, suspect{r.leafError(node, agent, 0, bt.ErrMissedSignal), flags, doubted})
}

// Mute says whether errors are dropped, as they are while an audit asks what the tick would not have.
func (r *Run) Mute(on bool) { r.muted = on }

// Muted reports whether they are.
func (r *Run) Muted() bool { return r.muted }

// confirm turns suspects into errors, after the signals of the tick have been delivered.
func (l *errorLog) confirm() {
	for _, s := range l.suspects {
		switch {
		case *s.flags&s.doubted == 0:
		case len(l.kept) < maxErrors:
			l.kept = append(l.kept, s.leafError)
		default:
			l.omitted++
		}
	}
	l.suspects = nil
}

// SetAudit turns the audit on or off. While it is on, nobody sleeps.
func (b *Batch) SetAudit(on bool) {
	b.nextAudit = on
	if !b.busy {
		b.applyAudit()
	}
}

func (b *Batch) applyAudit() {
	if b.audit != b.nextAudit && b.program != nil {
		b.wakeAll()
	}
	b.audit = b.nextAudit
}
