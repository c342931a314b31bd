//! Checks an answer of the API against the OpenAPI document. The tests' client does so for every
//! answer that it gets.

use std::{collections::HashMap, sync::LazyLock};

use boon::{Compiler, SchemaIndex, Schemas};
use reqwest::Method;
use serde_json::Value;

/// The document is compiled once, for all the tests.
static DOCUMENT: LazyLock<Document> = LazyLock::new(Document::compile);

struct Document {
    schemas: Schemas,
    problem: SchemaIndex,
    /// Those with the fewest parameters in their paths come first, as they do in the router.
    operations: Vec<Operation>,
}

struct Operation {
    method: String,
    path: String,
    /// The statuses of success, each with the schema of its JSON if it has any.
    answers: HashMap<u16, Option<SchemaIndex>>,
}

/// Says how an answer breaks the document, if it does. What is outside the API always passes.
pub fn check(method: &Method, path: &str, status: u16, body: &Value) -> Result<(), String> {
    if !path.starts_with("/api/v1/") || method == Method::HEAD {
        return Ok(());
    }
    let schema = match status {
        400.. => Some(DOCUMENT.problem),
        _ => {
            let operation = DOCUMENT.operations.iter().find(|it| it.serves(method, path));
            let answers = &operation.ok_or("the operation is not documented")?.answers;
            *answers.get(&status).ok_or("the status is not documented")?
        }
    };
    match schema {
        Some(schema) => DOCUMENT.schemas.validate(body, schema).map_err(|it| format!("{it:#}")),
        None if body.is_null() => Ok(()),
        None => Err("its JSON is not documented".into()),
    }
}

impl Document {
    fn compile() -> Self {
        let (document, mut schemas) = (dibs_api::openapi(), Schemas::new());
        let mut compiler = Compiler::new();
        compiler.enable_format_assertions();
        compiler.add_resource("urn:dibs", document.clone()).unwrap();
        let mut compile = |pointer: &str| {
            let location = format!("urn:dibs#{pointer}").replace('{', "%7B").replace('}', "%7D");
            document.pointer(pointer).map(|_| compiler.compile(&location, &mut schemas).unwrap())
        };
        let problem = compile("/components/schemas/Problem").unwrap();
        let mut operations = Vec::new();
        for (path, item) in document["paths"].as_object().unwrap() {
            for (method, operation) in item.as_object().unwrap() {
                let at = format!("/paths/{}/{method}/responses", path.replace('/', "~1"));
                let statuses = operation["responses"].as_object().unwrap().keys();
                let answers = statuses.filter_map(|status| status.parse().ok()).map(|status| {
                    (status, compile(&format!("{at}/{status}/content/application~1json/schema")))
                });
                let (method, path) = (method.to_uppercase(), path.clone());
                operations.push(Operation { method, path, answers: answers.collect() });
            }
        }
        operations.sort_by_key(|it| it.path.matches('{').count());
        Self { schemas, problem, operations }
    }
}

impl Operation {
    fn serves(&self, method: &Method, path: &str) -> bool {
        let (own, asked) = (self.path.split('/'), path.split('/'));
        self.method == method.as_str()
            && own.clone().count() == asked.clone().count()
            && own.zip(asked).all(|(own, asked)| own == asked || own.starts_with('{'))
    }
}
