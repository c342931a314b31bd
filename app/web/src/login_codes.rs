//! Asks for a sign-in code on behalf of a request's caller.

use dibs_domain::{contact::Contact, shop::Shop};
use dibs_engine::{
    Result,
    identity::login_codes::{self, Caller, CodeId, CodeRequest, CodeSender},
};

use crate::RequestContext;

impl RequestContext {
    /// Has a code sent for a page, in the name of `shop` or of Dibs. A browser that asks again gets
    /// the same code. Give the form `CodeId::for_form` of the id, as `kit::code_form` does.
    pub async fn request_code(
        &self,
        to: Contact,
        shop: Option<&Shop>,
        solution: Option<String>,
    ) -> Result<CodeId> {
        self.request_code_as(Caller::Browser(self.maybe_account_id()?), to, shop, solution).await
    }

    pub async fn request_code_as(
        &self,
        caller: Caller,
        to: Contact,
        shop: Option<&Shop>,
        solution: Option<String>,
    ) -> Result<CodeId> {
        let language = self.asked_language.map(|language| language.0);
        let request = CodeRequest {
            to,
            shop: shop.map(CodeSender::from),
            language: language.or(shop.map(|shop| shop.language)).unwrap_or(self.language.0),
            from: self.address,
            solution,
            caller,
        };
        login_codes::request(&self.engine().identity, &request).await
    }
}
