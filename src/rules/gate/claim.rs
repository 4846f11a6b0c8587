//! What each status demands of a claim.

use super::{Gate, GateInput, LeanOutcome, Outcome, unless_any};
use crate::{
    base::{Help, RelPath, Remedy, quoted},
    citation::{Answer, mentions},
    finding::{Fault, Rule},
    record::{
        audit::Verdict,
        claim::{Claim, EvidenceField, Status},
        lookup,
    },
    rules::{Probe, Record, audit, claim, lean},
};

impl Gate {
    pub(super) fn claim(&mut self, probe: &Probe, record: &Record, claim: &Claim, status: Status, input: &GateInput) {
        match status {
            Status::Conjecture => return,
            Status::VerifiedByAi => self.receipts(probe, record, claim),
            Status::FormallyProven => self.proof(probe, claim, input.proof),
            Status::Published => self.publication(probe, claim, input.publication),
        }
        let audits = audit::attached(probe, claim);
        let obstacle = |audit: &audit::Attached| Some(format!("{} is {}", audit.reference.text, audit.obstacle()?));
        let obstacles: Vec<_> = audits.iter().filter_map(obstacle).collect();
        let ways_on =
            |why| Help::with(format!("{why}; dismiss its issues, detach it, or attach a newer audit"), Remedy::Attach);
        self.require("no failing audit", unless_any(&obstacles).map_err(ways_on));
        audits.iter().filter(|audit| audit.superseded_by.is_none()).for_each(|audit| self.audit_doubts(claim, audit));
        if probe.config().claims.cross_family_audit.contains(&status) {
            let pass = audits.iter().find(|audit| audit.meets_policy());
            let missing = || Help::with("`claims.cross_family_audit` demands one; attach it", Remedy::Attach);
            self.require("fresh cross-family PASS", pass.map(|audit| audit.reference.text.clone()).ok_or_else(missing));
        }
        let has_own_line = |fault: &Fault| match fault.rule {
            Rule::ClaimSchema => fault.top_field() == Some("status") && !self.is_open(),
            Rule::ClaimInvalidReceipt | Rule::ClaimContinuationOnly => status == Status::VerifiedByAi,
            Rule::LeanSorry | Rule::LeanAxiom | Rule::LeanNoTheorem => status == Status::FormallyProven,
            rule => matches!(rule, Rule::ClaimAudit | Rule::ClaimPublication),
        };
        let others: Vec<_> = record.errors().filter(|fault| !has_own_line(fault)).collect();
        self.no_errors(others.into_iter());
    }

    fn audit_doubts(&mut self, claim: &Claim, audit: &audit::Attached) {
        let (name, inputs) = (&audit.reference.text, &audit.examined.inputs);
        if audit.examined.verdict() == Verdict::Unknown {
            self.add(Outcome::Caution, "audit has no clear verdict", format!("read {name}"));
        }
        let is_cited = |path: &RelPath| {
            claim.references.iter().filter_map(|own| own.path()).any(|own| own == path || path.inside(own).is_some())
        };
        if !inputs.is_empty() && !inputs.iter().filter_map(|input| input.path.as_ref()).any(is_cited) {
            self.add(Outcome::Caution, "audit may not apply", format!("{name} looked at none of this claim's files"));
        }
    }

    fn receipts(&mut self, probe: &Probe, record: &Record, claim: &Claim) {
        let reviews = claim::reviews(probe, claim);
        let primary = reviews
            .iter()
            .find_map(|review| Some((review, review.entry.receipt().filter(|receipt| receipt.is_primary())?)));
        let has_receipt = match (primary, claim.on(EvidenceField::Receipts).next()) {
            (Some((review, receipt)), _) => Ok(format!("{}, {}", review.entry.path.file_name(), receipt.model)),
            (None, None) => Err(Help::with("`verified-by-ai` needs at least one receipt; attach one", Remedy::Attach)),
            (None, Some(cited)) if reviews.iter().all(|review| review.entry.receipt().is_none()) => {
                Err(format!("{} cannot be read", cited.text).into())
            }
            (None, Some(_)) => Err(Help::with(
                "a continuation alone does not verify a claim; attach its primary receipt",
                Remedy::Attach,
            )),
        };
        self.require("has a receipt", has_receipt);
        if reviews.is_empty() {
            return;
        }
        let errors: Vec<_> =
            reviews.iter().filter_map(|review| Some(review.error.as_ref()?.message.as_str())).collect();
        self.require("answer matches hash", unless_any(&errors));
        let doubts = [Rule::ReceiptUnrelated, Rule::ReceiptPrimaryMissing, Rule::ReceiptOutdated];
        for flag in record.flags.iter().filter(|flag| doubts.contains(&flag.fault.rule)) {
            self.add(Outcome::Caution, "review may not apply", &flag.fault.message);
        }
        self.add(Outcome::Confirm, "the review supports the claim", "");
    }

    fn proof(&mut self, probe: &Probe, claim: &Claim, outcome: Option<&LeanOutcome>) {
        let proof = lean::Proof::of(probe, claim).map(|proof| proof.map_err(Help::from)).unwrap_or_else(|| match claim
            .lean()
        {
            Some(lean) => Err(format!("{} cannot be read", lean.text).into()),
            None => Err(Help::with("`formally-proven` needs a Lean proof; attach one", Remedy::Attach)),
        });
        self.require("has a Lean proof", proof.as_ref().map(|proof| proof.file.to_string()).map_err(Help::clone));
        let Ok(proof) = proof else { return };
        let gaps: Vec<_> =
            proof.faults(probe, true).into_iter().filter(Fault::is_error).map(|fault| fault.message).collect();
        self.require("no sorry or axiom in its text", unless_any(&gaps));
        let label = "builds on the allowed axioms";
        match outcome.map(lean::objection) {
            None => self.add(Outcome::Later, label, "Lean runs when you promote"),
            Some(None) => self.add(Outcome::Passed, label, ""),
            Some(Some(fault)) if fault.rule == Rule::LeanNativeDecide => {
                self.add(Outcome::Caution, label, fault.message)
            }
            Some(Some(fault)) if fault.rule == Rule::LeanUnchecked => {
                self.add(Outcome::Unchecked, label, format!("{}; {}", fault.message, fault.help))
            }
            Some(Some(fault)) => self.add(Outcome::Failed, label, fault.message),
        }
        let statements: Vec<_> = proof.theorems.iter().map(|theorem| theorem.statement.as_str()).collect();
        self.add(Outcome::Confirm, "the theorem states the claim", statements.join("\n"));
    }

    fn publication(&mut self, probe: &Probe, claim: &Claim, named: Option<&str>) {
        let mut citations: Vec<_> =
            claim.references.iter().filter(|source| source.is_citation()).map(|source| source.text.as_str()).collect();
        citations.retain(|citation| named.is_none_or(|named| named == *citation));
        let is_unknown = |citation: &str| {
            let answer = |id: String| lookup::best(probe.lookups(id.into())).map(|lookup| &lookup.answer);
            mentions(citation).iter().any(|id| answer(id.to_string()) == Some(&Answer::NotFound))
        };
        let publication = match (citations.as_slice(), named) {
            ([], Some(named)) => {
                Err(format!("`{named}` is no external citation; give one such as `doi:10.5555/12345`").into())
            }
            ([], None) => {
                Err(Help::with("`published` needs an external citation in `sources`; give it", Remedy::NamePublication))
            }
            ([one], _) if is_unknown(one) => Err(format!("the registry does not know `{one}`").into()),
            ([one], _) => Ok((*one).to_owned()),
            (several, _) => Err(Help::with(format!("say which of {} it is", quoted(several)), Remedy::NamePublication)),
        };
        self.require("cites its publication", publication.clone());
        if let Ok(publication) = publication {
            self.add(Outcome::Confirm, "this publishes the claim", publication);
        }
    }
}
