//! Authors that were written in one string.

/// The names in the text, or `None` if its commas could be read in two ways.
pub fn split(text: &str) -> Option<Vec<String>> {
    let listed = text.replace(" and ", "\n").replace(" & ", "\n");
    let groups = listed.split([';', '\n']).map(|group| group.trim().trim_matches(',').trim());
    let mut names = Vec::new();
    for group in groups.filter(|group| !group.is_empty()) {
        if text.contains(';') {
            names.push(group.to_owned());
        } else {
            names.extend(split_at_commas(group)?);
        }
    }
    Some(names)
}

fn split_at_commas(group: &str) -> Option<Vec<String>> {
    let mut names: Vec<String> = Vec::new();
    for part in group.split(',').map(str::trim).filter(|part| !part.is_empty()) {
        match names.last_mut() {
            Some(name) if is_initials(part) || matches!(part, "Jr" | "Jr." | "Sr" | "Sr." | "II" | "III") => {
                name.extend([", ", part]);
            }
            _ => names.push(part.to_owned()),
        }
    }
    let is_full_name = |name: &String| name.contains(' ');
    match names.as_slice() {
        [_] => Some(names),
        // `Alder, Ana` and `van Elm, Ana Maria` are one person each.
        [family, _] if !is_full_name(family) || family.starts_with(char::is_lowercase) => Some(vec![group.to_owned()]),
        _ => names.iter().all(is_full_name).then_some(names),
    }
}

fn is_initials(part: &str) -> bool {
    part.split(['.', ' ', '-']).all(|piece| piece.chars().count() <= 1 && piece.chars().all(char::is_uppercase))
}
