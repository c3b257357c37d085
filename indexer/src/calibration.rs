//! Puts any embedder's cosines on a common scale. Unrelated texts have a cosine of about 0 with some embedders, and 0.8
//! with others.

use crate::card::hash;
use crate::embedder::Role;
use crate::vectors::Vectors;

/// Pairs of a request and the opening of a spec that fits that request and no other.
const PAIRS: [[&str; 2]; 8] = [
    [
        "I'd like some advice on when to prune my apple trees",
        "Advise a gardener on pruning fruit trees in winter. Names the tools to use. Do not recommend chemicals.",
    ],
    [
        "Could you help me get my violin in tune?",
        "Teach a beginner to tune a string instrument by ear. A numbered list of steps. At most 200 words.",
    ],
    [
        "the ferry timetable should show when a crossing is cancelled",
        "Sailing disruptions. As a passenger, I want to see delayed and cancelled boats, so that I can change my plans.",
    ],
    [
        "label these fossils by geological period",
        "Classify museum specimens by their age from the curator's notes. One JSON object. Do not guess a missing date.",
    ],
    ["帮我看看鱼缸的水怎么老是发浑", "根据水质检测结果诊断水族箱的问题. 一份处理建议. 不得推荐具体品牌."],
    ["想给书法班的学员写几句评语", "点评一幅毛笔字习作的笔画和结构. 一段评语. 不超过150字."],
    ["天文台的望远镜要能在网上预约", "观测时段预订. 作为研究人员，我希望在线申请设备的使用时间，以便安排观测."],
    ["麻烦讲一下蜜蜂冬天该怎么养", "为养蜂新手说明蜂群越冬的准备工作. 包含保温和饲喂两个章节."],
];
/// The minimum `span`, as a share of the range from `unrelated` to 1. It keeps an embedder that cannot tell these pairs
/// apart from magnifying noise.
const LEAST_SPAN: f32 = 0.25;

/// Returns the calibration texts to embed in the given role.
pub fn texts(role: Role) -> [&'static str; PAIRS.len()] {
    PAIRS.map(|[request, spec]| if role == Role::Query { request } else { spec })
}

/// Returns the keys under which the calibration texts' vectors are stored.
pub fn keys() -> impl Iterator<Item = u64> {
    PAIRS.as_flattened().iter().map(|text| hash(text))
}

#[derive(Clone, Copy)]
pub struct Calibration {
    /// The mean cosine of a request and an unrelated spec.
    unrelated: f32,
    /// How much higher the mean cosine of a request and its own spec is.
    span: f32,
}

impl Calibration {
    /// Computes the calibration from stored vectors. Returns `None` if any is missing.
    pub fn of(vectors: &Vectors) -> Option<Self> {
        let rows = keys().map(|key| Some(vectors.get(vectors.row(key)?))).collect::<Option<Vec<_>>>()?;
        let (pairs, _) = rows.as_chunks::<2>();
        let own: f32 = pairs.iter().map(|[request, spec]| request.cosine(*spec)).sum();
        let all: f32 = pairs.iter().flat_map(|[request, _]| pairs.iter().map(|[_, spec]| request.cosine(*spec))).sum();
        let count = pairs.len() as f32;
        let unrelated = ((all - own) / (count * (count - 1.0))).min(0.99);
        Some(Self { unrelated, span: (own / count - unrelated).max(LEAST_SPAN * (1.0 - unrelated)) })
    }

    /// Rescales a cosine, so that unrelated texts get about 0, and a request and a spec that fits it get about 1.
    pub fn similarity(self, cosine: f32) -> f32 {
        (cosine - self.unrelated) / self.span
    }
}
